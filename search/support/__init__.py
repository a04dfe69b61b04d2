"""What any command needs: argument parsing, reading and writing files, and worker processes.

It imports nothing else from this project.
"""
