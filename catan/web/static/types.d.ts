// The shell's types, filled in with Catan's parts of the messages.

declare namespace Catan {
  interface Game {
    move: Move;
    scene: Scene;
    constants: Constants;
    mistake: MistakeDetails;
    verdict: VerdictDetails;
    services: Services;
  }

  type Shell = Board.Shell<Game>;
  type Position = Board.Position<Game>;
  type Island = import("./island.js").Island;
  /** Something that may have a place on the island: a move, or a piece. */
  type Placed = Pick<Move, "kind" | "value">;
  /** Makes the button for a kind of move. */
  type Action = (kind: Kind, label: string, attributes?: Board.Attributes) => HTMLElement;

  /** A resource's number, null for the desert or a 3:1 port, "?" for a wrong key, or not yet chosen. */
  type Tile = number | null | "?" | undefined;
  type DraftBoard = { terrain: Tile[]; numbers: Array<number | undefined>; ports: Tile[] };
  type Spot = { hex: number; port?: undefined } | { port: number; hex?: undefined };
  type Fault = { words: string; places: Spot[]; blocks: boolean };
}
