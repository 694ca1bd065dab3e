// Talks to `gamespace edit`. Edits go one at a time and in order; questions may be overtaken.

/** Why the server did not answer. It is `stale` if the draft has changed since the page last heard. */
class Refusal extends Error {
  constructor({ problems = [], stale = false }) {
    super(problems.join("\n"));
    Object.assign(this, { problems, stale });
  }
}

/** A path with the page's own query, which holds the token of this run. */
const address = (path) => path + location.search;

async function call(path, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(address(path), options).catch(() => null);
  if (!response || response.status === 403) {
    const problem = "The editor has stopped. Start it again, and it offers any unsaved changes.";
    throw new Refusal({ problems: [problem] });
  }
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** The latest `state` that the server sent, and the count of edits that are still `waiting` for it. */
class Server {
  constructor(state) {
    Object.assign(this, { state, waiting: 0, queue: Promise.resolve() });
  }

  /** Resolves to the new state. `given` may be a function, for what earlier edits can change. */
  do(action, given = {}, which = {}) {
    const send = async () => {
      try {
        const parts = typeof given === "function" ? given() : given;
        this.state = await call(`/do/${action}`, { revision: this.state.revision, case: which, arguments: parts });
        return this.state;
      } catch (error) {
        if (error.stale) this.state = await call("/state");
        throw error;
      } finally {
        this.waiting--;
      }
    };
    this.waiting++;
    const sent = this.queue.then(send);
    this.queue = sent.catch(() => {});
    return sent;
  }

  ask(question, which, given = {}) {
    return call(`/ask/${question}`, { revision: this.state.revision, case: which, arguments: given });
  }
}
