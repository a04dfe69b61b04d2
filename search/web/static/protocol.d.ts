// Made from search.web.protocol by `python -m tests.typescript`. Do not edit.

declare namespace Board {
  type Hello<G extends Game = Game> = {
    type: "hello";
    session: string;
    title: string;
    script: string;
    levels: Array<string>;
    seat_names: Array<string>;
    seat_counts: Array<number>;
    reviews: boolean;
    library: boolean;
    secrets: boolean;
    constants: G["constants"];
    largest_file: number;
    live: boolean;
  };
  type Idle = {
    type: "idle";
  };
  type Position<G extends Game = Game> = {
    type: "position";
    game: number;
    node: number;
    scene: G["scene"];
    actor: number;
    is_chance: boolean;
    result: Array<number> | null;
    waiting: boolean;
    moves: Array<LegalMove<G>>;
    history: Array<Step<G>>;
    astray: boolean;
    detour: Detour | null;
    is_picked: boolean;
    is_played: boolean;
    correction: Correction | null;
    ending: string;
    verdicts: Array<Verdict<G>>;
    mistakes: Array<Mistake<G>>;
    previous: Array<string> | null;
    previous_is_stored: boolean;
    is_branch: boolean;
    names: Array<string>;
    seat: number | null;
    engine: number | null;
    level: string;
    hints: boolean;
    pick_chance: boolean;
    paced: boolean;
    muted: boolean;
    live: boolean;
    own: number | null;
    opponent: string | null;
    is_over: boolean;
    is_scratch: boolean;
    can_change: boolean;
    can_correct: boolean;
    key: string | null;
    unsaved: string;
  };
  type LegalMove<G extends Game = Game> = {
    move: G["move"];
    words: string;
  };
  type Step<G extends Game = Game> = {
    before: number;
    node: number;
    seat: number;
    turn: string;
    words: string;
    actor?: number;
    routine?: boolean;
    others?: Array<Variation>;
    luck?: Array<number>;
    mistake?: Mistake<G>;
    effects?: Array<[number | null, string]>;
    move?: G["move"];
  };
  type Variation = {
    node: number;
    words: string;
  };
  type Mistake<G extends Game = Game> = {
    before: number;
    turn: string;
    seat: number;
    grade: string;
    loss: number;
    played: string;
    best: string;
    why: string;
    details: G["mistake"];
  };
  type Detour = {
    kind: "past" | "undo" | "variation";
    turn: string;
    first_turn: string;
    last_turn: string;
  };
  type Correction = {
    left: number;
    problem: string;
    next: string;
  };
  type Verdict<G extends Game = Game> = {
    sentence: string;
    figures: Record<string, string>;
    details: G["verdict"];
  };
  type Analysis<G extends Game = Game> = {
    type: "analysis";
    node: number;
    chances: Array<number>;
    simulations: number;
    candidates: Array<Candidate<G>>;
    running: boolean;
  };
  type Candidate<G extends Game = Game> = {
    move: G["move"];
    words: string;
    seat: number;
    is_chance: boolean;
    chances: Array<number>;
    visits: number;
    prior: number;
    why: string;
    line: Array<LineMove<G>>;
    has_replies: boolean;
    replies: Array<Candidate<G>>;
  };
  type LineMove<G extends Game = Game> = {
    move: G["move"];
    words: string;
    seat: number;
    is_chance: boolean;
  };
  type Graph = {
    type: "graph";
    chances: Record<number, Array<number>>;
  };
  type Reviewing = {
    type: "review";
    progress: number | null;
  };
  type Opened = {
    type: "opened";
    notes: Array<string>;
  };
  type Choices = {
    type: "choices";
    titles: Array<string>;
  };
  type File = {
    name: string;
    text: string;
    type: "file";
  };
  type Backup = {
    type: "backup";
    file: Download | null;
  };
  type Download = {
    name: string;
    text: string;
  };
  type Note = {
    type: "note";
    message: string;
  };
  type Refusal = {
    type: "error";
    message: string;
  };
  type Working = {
    type: "progress";
    id: number;
    progress: number;
  };
  type Answer = {
    type: "answer";
    id: number;
    value?: any;
    problem?: string;
  };
  type Plain = {
    type: "previous" | "watch" | "promote" | "think" | "stop" | "review" | "stop_review" | "save";
  };
  type WithOptions = {
    type: "new" | "amend" | "configure";
    options: Record<string, any>;
  };
  type WithGame = {
    type: "resume" | "delete";
    key: string;
  };
  type Choose = {
    type: "choose";
    number: number;
  };
  type Play<G extends Game = Game> = {
    type: "play";
    node: number;
    moves: Array<G["move"]>;
  };
  type Go = {
    type: "go";
    node: number;
    in_game?: boolean;
    pick?: boolean;
  };
  type Walk = {
    type: "step";
    way: string;
    seat?: number | null;
  };
  type Correct<G extends Game = Game> = {
    type: "correct";
    way: string;
    moves?: Array<G["move"]> | null;
  };
  type Explore<G extends Game = Game> = {
    type: "explore";
    path: Array<G["move"]>;
    open: boolean;
  };
  type Ask = {
    type: "ask";
    id: number;
    topic: string;
    details?: any;
  };
  type Cancel = {
    type: "cancel";
    id: number;
  };
  type Entry = {
    key: string;
    date: string;
    names: Array<string>;
    level: string | null;
    result: string;
    is_over: boolean;
  };
  type Message<G extends Game = Game> = Hello<G> | Idle | Position<G> | Analysis<G> | Graph | Reviewing | Opened | Choices | File | Backup | Note | Refusal | Working | Answer;
  type Command<G extends Game = Game> = Plain | WithOptions | WithGame | Choose | Play<G> | Go | Walk | Correct<G> | Explore<G> | Ask | Cancel;
  type Services = {
    games: { details: null; answer: Array<string> };
    entries: { details: Array<string>; answer: Array<Entry> };
  };
}
