// Made from search.web.boards.protocol by `python -m tests.typescript`. Do not edit.

declare namespace Boards {
  type TextScene = {
    text: string;
    summary: string;
  };
  type TextConstants = {
    how_to_win: string;
  };
  type GomokuScene = {
    board: Array<number | null>;
    last: number | null;
    row: Array<number>;
  };
  type GomokuConstants = {
    how_to_win: string;
    size: number;
  };
  type OnitamaScene = {
    board: string;
    hands: Array<Array<string>>;
    spare: string;
    last: OnitamaMove | null;
  };
  type OnitamaMove = {
    action: number;
    card: string;
    square: number | null;
    target: number | null;
  };
  type OnitamaConstants = {
    how_to_win: string;
    cards: Record<string, Array<Array<number>>>;
  };
}
