// The base game of Las Vegas, with one fault left in for `dicespec check` to find.
"use strict";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const largestFirst = (bills) => [...bills].sort((a, b) => b - a);

// The seats that are paid at a casino, best first.
function ranking(dice) {
  const top = Math.max(...dice);
  const tied = (count) => dice.filter((other) => other === count).length > 1;
  const cancelled = (count) => count === top && tied(count);
  return [...dice.keys()]
    .filter((seat) => dice[seat] > 0 && !cancelled(dice[seat]))
    .sort((a, b) => dice[b] - dice[a]);
}

class Game {
  constructor(players, bills) {
    this.seats = [...Array(players).keys()];
    this.deck = [...bills];
    this.won = this.seats.map(() => []);
    this.winners = [];
    this.round = 0;
    this.startRound();
  }

  startRound() {
    this.turn = this.round++ % this.seats.length;
    this.expects = "roll";
    this.hands = this.seats.map(() => 8);
    this.casinos = Array.from({ length: 6 }, () => {
      const bills = [];
      while (sum(bills) < 50000) bills.push(this.deck.shift());
      return { bills: largestFirst(bills), dice: this.seats.map(() => 0) };
    });
  }

  legal() {
    return this.expects === "choice" ? [...new Set(this.roll)].map((face) => `place ${face}`) : [];
  }

  // Returns false, and changes nothing, if the action is illegal.
  apply(action) {
    const [verb, ...words] = action.split(" ");
    if (verb === "roll" && this.expects === "roll" && words.length === this.hands[this.turn]) {
      this.roll = words.map(Number);
      this.expects = "choice";
    } else if (this.legal().includes(action)) {
      this.place(Number(words[0]));
    } else {
      return false;
    }
    return true;
  }

  place(face) {
    const count = this.roll.filter((die) => die === face).length;
    this.casinos[face - 1].dice[this.turn] += count;
    this.hands[this.turn] -= count;
    this.expects = "roll";
    if (sum(this.hands) === 0) return this.payOut();
    do this.turn = (this.turn + 1) % this.seats.length;
    while (this.hands[this.turn] === 0);
  }

  payOut() {
    for (const { bills, dice } of this.casinos) {
      for (const seat of ranking(dice).slice(0, bills.length)) this.won[seat].push(bills.shift());
      this.deck.push(...bills);
    }
    if (this.round < 4) return this.startRound();
    const lead = (a, b) =>
      sum(this.won[a]) - sum(this.won[b]) || this.won[a].length - this.won[b].length;
    this.winners = this.seats.filter((a) => this.seats.every((b) => lead(a, b) >= 0));
    this.expects = null;
  }

  view() {
    const { round, turn, expects, casinos, hands, winners } = this;
    const won = this.won.map(largestFirst);
    return { round, turn, expects, casinos, hands, won, money: won.map(sum), winners };
  }
}

// The protocol: one JSON request a line in, one JSON reply a line out.
let game;

function answer(request) {
  if (request.op === "start") {
    const extras = request.variants.length + Object.keys(request.rulings).length;
    if (request.game !== "las-vegas" || extras || "position" in request || "first" in request) {
      return { unsupported: "only plain Las Vegas" };
    }
    if (request.players < 2 || request.players > 5) return { refused: "2 to 5 can play" };
    game = new Game(request.players, request.bills);
  } else if (request.op !== "apply") {
    return { unsupported: "only whole games" };
  } else if (!game.apply(request.action)) {
    return { refused: "not a legal action" };
  }
  return { view: game.view(), legal: game.legal() };
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
