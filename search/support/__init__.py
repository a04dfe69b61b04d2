"""What any command needs: argument parsing, and reading and writing files.

It imports nothing else from this project.
"""
