// Made from catan.web.protocol by `python -m tests.typescript`. Do not edit.

declare namespace Catan {
  type Constants = {
    hexes: Array<[number, number]>;
    corners: Array<[number, number]>;
    edges: Array<Array<number>>;
    ports: Array<number>;
    spiral: Array<number>;
    hexes_per_resource: Array<number>;
    rules: Record<number, Rules>;
    costs: Record<string, Array<number>>;
  };
  type Rules = {
    points: number;
    discard_limit: number;
    friendly_robber: boolean;
    balanced_dice: boolean;
    seats: number;
  };
  type Move = {
    kind: Kind | "resync";
    value?: number;
    give?: Array<number>;
    take?: Array<number>;
    seat?: number;
    position?: string;
  };
  type Kind =
    | "roll"
    | "end_turn"
    | "buy_card"
    | "knight"
    | "road_building"
    | "monopoly"
    | "year_of_plenty"
    | "discard"
    | "trade"
    | "robber"
    | "settlement"
    | "city"
    | "road"
    | "dice"
    | "draw"
    | "steal"
    | "player_trade"
    | "reveal"
    | "victim"
    | "offer"
    | "accept"
    | "decline"
    | "withdraw";
  type Scene = {
    board: Board;
    rules: Rules;
    phase: string;
    robber: number;
    turn: number;
    victim: number | null;
    seats: Array<Seat>;
    longest_road: number | null;
    largest_army: number | null;
    bank: Array<number>;
    deck: number;
    odds: Array<number>;
    roll: LastRoll | null;
    just_rolled: boolean;
    recent: Array<Piece>;
    recap: Array<RecapTurn>;
    refusals: Record<string, string>;
    from_start: boolean;
    text: string;
  };
  type Board = {
    terrain: Array<number | null>;
    numbers: Array<number>;
    ports: Array<number | null>;
  };
  type Seat = {
    settlements: Array<number>;
    cities: Array<number>;
    roads: Array<number>;
    hand: Array<number>;
    cards: Array<number>;
    new_cards: Array<number>;
    unknown_cards: number;
    new_unknown_cards: number;
    played: Array<number>;
    discards_owed: number;
    unknown_resources: number;
    offer: [Array<number>, Array<number>] | null;
    declined: boolean;
    card_ages: Array<number> | null;
    points: number;
    visible_points: number;
    road_length: number;
    rates: Array<number>;
    production: Array<number>;
    change: Array<number>;
    count: Count | null;
  };
  type Count = {
    seat: number;
    size: number;
    sure: Array<number>;
    unknown: number;
    more: Array<number>;
    expected: Array<number>;
    odds: Array<Array<number>>;
    purchases: Array<Purchase>;
  };
  type Purchase = {
    name: string;
    odds: number;
    outright: number;
    roads: number;
    lacks: string | null;
  };
  type LastRoll = {
    seat: number;
    total: number;
  };
  type Piece = {
    kind: Kind;
    value: number;
  };
  type RecapTurn = {
    seat: number;
    moves: Array<RecapMove>;
  };
  type RecapMove = {
    words: string;
    effects: Array<[number | null, string]>;
    is_news: boolean;
    is_theft: boolean;
  };
  type MistakeDetails = {
    position: string;
    seat: number;
    lines: Array<Array<Move>> | null;
    played_out: PlayedOut | null;
  };
  type PlayedOut = {
    verdict: string;
    rows: Array<[string, string, string]>;
  };
  type VerdictDetails = {
    ledger: Record<string, string>;
    cards: Record<string, string>;
    rolls: Array<Roll>;
    trades: Array<ReviewedTrade>;
    basis: string;
  };
  type Roll = {
    total: number;
    rolled: number;
    expected: number;
  };
  type ReviewedTrade = {
    step: number;
    turn: number;
    words: string;
    gains: Array<[number, number]>;
  };
  type Links = {
    position: Link;
    game: Link;
  };
  type Link = {
    plain: string;
    named: string;
  };
  type Exercise = {
    position: string;
    seat: number;
    task: string;
    played: string;
    names: Array<string> | null;
    lesson: Lesson | null;
  };
  type Lesson = {
    better: Array<Move>;
    played: Array<Move>;
    loss: number;
    why: string;
  };
  type RatedBoard = {
    board: Board;
    text: string;
    opening: Array<[number, Move]>;
    chances: Array<number>;
    rollouts: number;
    is_fair: boolean;
  };
  type Hand = {
    seat: number;
    hand: Array<number>;
    unknown: number;
  };
  type Lines = {
    lines: Array<Array<Move>>;
    position?: string;
    seat?: number;
  };
  type ProgressAsked = {
    review: boolean;
  };
  type ProgressFound = {
    waiting: number;
    trend: Trend | null;
  };
  type Trend = {
    title: string;
    averages: string;
    bands: Record<string, number>;
    phases: Record<string, string>;
    habits: Array<Habit>;
    games: Array<ReviewedGame>;
  };
  type Habit = {
    topic: string;
    count: number;
    games: number;
    loss: number;
    worst_loss: number;
    worst_game: string;
    worst_turn: number;
  };
  type ReviewedGame = {
    key: string;
    date: string | null;
    result: string;
    rate: number;
    phases: Record<string, number>;
  };
  type Attempt = {
    position: string;
    seat: number;
    give_up?: boolean;
    lesson?: Lesson | null;
  };
  type Mark = {
    best: string;
    solved?: boolean;
    grade?: string;
    words?: string;
    why?: string;
  };
  type Unfinished = {
    unfinished: string;
  };
  type Suggestion = {
    partner: number;
    give: Array<number>;
    take: Array<number>;
    gain: number;
    odds: number;
    words: string;
  };
  type Terms = {
    partner: number;
    give: Array<number>;
    take: Array<number>;
  };
  type TradeAdvice = {
    accept: boolean;
    words: string;
  };
  type Services = {
    why_not: { details: Move; answer: string };
    links: { details: null; answer: Links };
    daily: { details: string; answer: Exercise };
    fair_board: { details: Record<string, number | boolean>; answer: RatedBoard };
    with_hand: { details: Hand; answer: string };
    play_out: { details: Lines; answer: PlayedOut };
    progress: { details: ProgressAsked; answer: ProgressFound };
    past_mistakes: { details: null; answer: Array<Exercise> };
    opening: { details: null; answer: Exercise };
    mark: { details: Attempt; answer: Mark | Unfinished | null };
    offers: { details: null; answer: Array<Suggestion> };
    judge_trade: { details: Terms; answer: TradeAdvice };
  };
}
