// What the page and its Web Workers send each other.

declare namespace Site {
  /** See search/web/site/folder.py. */
  type File = { name: string; data?: Uint8Array; time: number; revision: string; base: string };
  type Letter =
    | { files: File[] }
    | { place: Record<string, string>; taken: string[] }
    | { command: string | Uint8Array }
    | { export: true }
    | { import: string; data: Uint8Array };
  type Reply = { changes: File[]; message?: string; exported?: Uint8Array<ArrayBuffer>; imported?: string };
}
