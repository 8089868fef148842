// Keeps what is chosen in the page's address, such as "#run=1&gait=12", so that it can be linked to.

export const linked = () => new URLSearchParams(location.hash.slice(1));

/** One run's part of the address. A block that can be linked to sets `follow`, which is given `linked()`. */
export class Link {
  follow = () => {};
  values = {};

  constructor(run) {
    this.run = run;
  }

  address(values) {
    const given = Object.entries({ run: this.run || null, ...values }).filter(([, value]) => value != null);
    return Object.assign(new URL(location), { hash: new URLSearchParams(given) }).href;
  }

  remember(values = this.values) {
    this.values = values;
    history.replaceState(null, "", this.address(values));
  }
}
