// One game: take a press, send the move, draw the reply. Nothing is shown until the server has committed it.

import { openAids } from "./aids.js";
import { call, pause } from "./api.js";
import { Board } from "./board.js";
import { controlsOf } from "./controls/index.js";
import { fill, show } from "./dom.js";
import { Foot } from "./foot.js";
import { Passage } from "./passage.js";
import { openRules } from "./rules.js";
import { named, words } from "./words.js";

export const POLL_MS = 5000;

/** Play until the game on show is no longer the one in play, and give the reply that said so. */
export async function play(view, keys) {
  try {
    return await new Play(view, keys).run();
  } finally {
    keys.close();
    document.querySelector("dialog[open]")?.close();
  }
}

class Play {
  constructor(view, keys) {
    Object.assign(this, { view, keys, token: view.token, rules: view.rules });
    this.controls = new (controlsOf(this.rules))(this.rules, keys, (name, body) => this.ask(name, body));
    this.passage = new Passage(this.rules, (left) => this.ask("text", { left }));
    this.board = new Board(view, keys, this.controls, this.passage, () => this.showAids(), () => this.showRules());
    this.foot = new Foot(view, keys);
    this.board.node.append(this.foot.node);
    show(this.board.node);
    keys.focus();
    keys.on(document, "keydown", (event) => this.shortcut(event));
    this.watchFocus();
  }

  ask(name, body) {
    return call(name, { token: this.token, ...body }, { quiet: true });
  }

  async run() {
    this.draw(this.view, this.controls.prompt(this.view.game));
    if (this.rules.feedback) this.showModel();
    for (;;) {
      await this.keys.arrival(POLL_MS);
      const press = this.keys.next();
      const reply = press ? await this.take(press) : await this.poll();
      if (!reply) continue;
      if (!this.goesOn(reply)) return reply;
      this.receive(reply);
    }
  }

  goesOn(reply) {
    return reply.game && !reply.done && !reply.page && reply.part === this.view.part;
  }

  /** Find out whether the teacher has stopped the round, or another window has moved on. */
  async poll() {
    if (document.hidden) return;
    const reply = await Promise.race([call("view", { token: this.token }, { once: true }), this.keys.arrival(POLL_MS)]);
    return !reply || reply.again || (reply.seq === this.view.seq && !reply.done) ? undefined : reply;
  }

  async take(press) {
    const { controls, board, view } = this;
    if (press.editing) return;
    if (press.command === "Escape") return this.passage.node.focus();
    if (press.pasted) this.ask("event", { kind: "paste" });
    const { move, following = [], hint } = this.react(press) ?? {};
    if (move) return this.send([move, ...following], press);
    board.drawControls(view.game, press.unfinished);
    board.say(hint ?? controls.prompt(view.game), hint ? "hint" : "");
  }

  react(press) {
    if (press.pasted) return { hint: words("game.pasted") };
    if (press.unfinished) return { hint: words("game.unfinished", { symbol: named(press.unfinished) }) };
    return press.unfinished === "" ? undefined : this.controls.take(press, this.view.game);
  }

  /** Send moves one by one, for as long as each is a hit on the same stretch of text. The first has all the time. */
  async send([move, ...following], press, timed = true) {
    const rt_ms = timed ? Math.max(0, Math.round((press.at - this.shownAt) * 10) / 10) : null;
    const sentAt = performance.now();
    this.board.showPending(move, press.button);
    const reply = await call("respond", { token: this.token, seq: this.view.seq, rt_ms, ...move });
    reply.dropped = this.keys.dropBlind(press, sentAt);
    if (!(following.length && reply.outcome?.hit && this.goesOn(reply) && reply.game.snippet === this.view.game.snippet)) return reply;
    this.receive(reply);
    return this.send(following, press, false);
  }

  receive(reply) {
    this.board.showPending(null);
    const { outcome } = reply;
    if (outcome) {
      const snippet = reply.game.snippet === this.view.game.snippet || this.rules.items ? "" : ` ${words("game.new_snippet")}`;
      this.draw(reply, outcome.words + snippet + (reply.dropped ? ` ${words("game.dropped")}` : ""), outcome.good ? "good" : "bad");
      fill(this.board.model);
      if (outcome.settled && this.rules.feedback) this.showModel();
    } else if (reply.seq === this.view.seq) {
      this.board.say(reply.error, "hint");
    } else {
      this.keys.discard(); // They were meant for another symbol.
      this.draw(reply, words("game.moved_on"), "hint");
    }
  }

  draw(view, text, tone) {
    this.view = view;
    this.controls.reset();
    this.board.drawGame(view.game, { revealed: view.outcome?.settled });
    this.board.drawControls(view.game);
    this.board.say(text, tone, !view.game.misses.length);
    this.shownAt = performance.now();
    this.foot.restart(view);
  }

  async showModel() {
    const { played } = this.view.game;
    while (played === this.view.game.played && this.board.node.isConnected) {
      const reply = await this.ask("feedback");
      if (reply.played === this.view.game.played && !this.view.game.misses.length) fill(this.board.model, reply.words);
      if (reply.ready !== false) return;
      await pause(500);
    }
  }

  showAids() {
    if (this.rules.aids) this.showDialog(() => openAids(this.token, this.rules, this.passage.nearest));
  }

  showRules() {
    const open = document.querySelector("dialog.rules[open]");
    if (open) open.close();
    else this.showDialog(() => openRules(this.rules));
  }

  showDialog(open) {
    if (document.querySelector("dialog[open]")) return;
    this.keys.focus(); // A dialog gives the focus back as it closes. Its `close` event comes later, after other keys.
    open();
  }

  shortcut(event) {
    const turn = { PageUp: -1, PageDown: 1 }[event.key];
    if (event.key === "F1") this.showAids();
    else if (event.key === "F3") this.showRules();
    else if (turn && event.target === this.keys.field) this.passage.turnPage(turn);
    else return;
    event.preventDefault();
  }

  watchFocus() {
    let lostAt = null;
    const note = (away) => {
      if (away === (lostAt !== null)) return;
      const detail = away ? "lost" : `back after ${Math.round(performance.now() - lostAt)} ms`;
      lostAt = away ? performance.now() : null;
      this.ask("event", { kind: "focus", detail });
    };
    this.keys.on(window, "blur", () => note(true));
    this.keys.on(window, "focus", () => note(false));
    this.keys.on(document, "visibilitychange", () => note(document.hidden));
  }
}
