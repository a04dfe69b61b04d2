// What the shell and a game's script give each other. protocol.d.ts has the server's messages.

declare namespace Board {
  /** The shapes that a game gives to its own parts of the messages. */
  interface Game {
    move: unknown;
    scene: unknown;
    constants: unknown;
    mistake: unknown;
    verdict: unknown;
    services: Record<string, { details: unknown; answer: unknown }>;
  }

  type Options = Record<string, unknown>;
  type Point = number[]; // x and y
  type Nothing = false | null | undefined | "";
  type Content = Node | string | number | Nothing | Content[];
  type Listeners = {
    [K in keyof HTMLElementEventMap as `on${K}`]?: ((event: HTMLElementEventMap[K]) => unknown) | Nothing;
  };
  type Attributes = Listeners & { style?: Record<string, string | number>; [name: string]: unknown };
  type Asking = { onProgress?: (share: number) => void; signal?: AbortSignal };
  type Handlers = { [M in Message as M["type"]]: (message: M) => unknown };

  /** What carries the messages: a socket to the server, or the static site's Web Worker. */
  interface Transport {
    readonly isOpen: boolean;
    /** The address to which a link's fragment is added, and whether it works only on this computer. */
    readonly linkBase: string;
    readonly isLocal: boolean;
    /** A command's JSON, or a file. */
    send(data: string | ArrayBuffer): void;
    /** What the page shows once it has closed. */
    farewell(comfort: Content): Content;
    /** An addition to My games. */
    extras?(): HTMLElement;
  }

  interface Shell<G extends Game = Game> {
    about: Hello<G>;
    position: Position<G>;
    game: Script<G>;
    transport: Transport;
    review: import("./review.js").ReviewPanel;
    /** The name of the file that the server is reading. */
    opening: string | null;
    send(command: Command<G>): void;
    ask<T extends keyof (Services & G["services"]) & string>(
      topic: T,
      details: (Services & G["services"])[T]["details"],
      asking?: Asking,
    ): Promise<(Services & G["services"])[T]["answer"]>;
    play(...moves: G["move"][]): void;
    go(node: number): void;
    step(way: string): void;
    configure(options: Options): void;
    open(bytes: ArrayBuffer | Uint8Array<ArrayBuffer>, name: string): void;
  }

  /** A move is `rough` if it was hardly searched, and `doubted` if its figure beats one above it. */
  type Ranked<G extends Game = Game> = Candidate<G> & { rough?: boolean; doubted?: boolean };
  type Report<G extends Game = Game> = Omit<Analysis<G>, "candidates"> & { candidates: Ranked<G>[] };
  /** `win` is the win chance of the player to move. */
  type Advised<G extends Game = Game> = Candidate<G> & { rank: number; win: number };
  type Marks<G extends Game = Game> = { candidates: Advised<G>[]; played?: G["move"]; line: LineMove<G>[] };
  type Key = { key: string; does: string; act?: () => unknown };
  /** The places where a game may add to the page, each with what it is told. */
  type Slot<G extends Game = Game> =
    | [slot: "advice", analysis: { report: Report<G> | null }]
    | [slot: "verdicts", seat: number | null]
    | [slot: "mistake", mistake: Mistake<G>]
    | [slot: "games", keys: string[]];

  /** What a game's mount(shell) returns. docs/board.md says what each member does. */
  interface Script<G extends Game = Game> {
    draw(position: Position<G>): void;
    mark(marks: Marks<G>): void;
    prompt?(position: Position<G>): string | undefined;
    score?(position: Position<G>): string;
    headline?(position: Position<G>): string | null;
    colours?(names: string[]): string[];
    intercept?(moves: G["move"][]): boolean;
    fields?(seats: number): Content;
    options?(): Options;
    keys?: Key[];
    typed?(key: string): boolean;
    paste?(text: string): void;
    extras?(...slot: Slot<G>): Content;
  }
}
