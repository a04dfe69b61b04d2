// The shell's types, filled in with these games' parts of the messages.

declare namespace Boards {
  interface Game<Move, Scene, Constants> extends Board.Game {
    move: Move;
    scene: Scene;
    constants: Constants;
  }

  type Text = Game<number, TextScene, TextConstants>;
  type Gomoku = Game<number, GomokuScene, GomokuConstants>;
  type Onitama = Game<OnitamaMove, OnitamaScene, OnitamaConstants>;
}
