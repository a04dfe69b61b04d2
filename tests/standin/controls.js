// The buttons with which a person plays on the stand-in. The server says which there are.
window.showControls = (() => {
  let timer;
  let shown;

  const element = (tag, textContent, onclick) =>
    Object.assign(document.createElement(tag), { textContent, onclick });

  // As on the site, each card is reported as it is picked, and the whole choice at the end.
  const picker = ({ count, cards, once }, send) => {
    const picked = [];
    const buttons = cards.map(([name, card]) =>
      element("button", name, ({ target }) => {
        target.disabled = once;
        picked.push(card);
        send(8, picked);
        if (picked.length === count) send(7, picked);
      }),
    );
    return [element("p", `Pick ${count}${once ? " to discard" : ""}:`), ...buttons];
  };

  // One row of counts for each side of an offer, and a button for each way to send it.
  const editor = (drafts, creator, send) => {
    const sides = ["give", "take"].map((side) => {
      const row = element("p", `${side}: `);
      for (const name of ["lumber", "brick", "wool", "grain", "ore"]) {
        const input = Object.assign(element("input"), { type: "number", min: 0, max: 9, value: 0 });
        input.ariaLabel = `${side} ${name}`;
        row.append(input, ` ${name} `);
      }
      return row;
    });
    const propose = (counterOfferInResponseToTradeId) => () => {
      const [offeredResources, wantedResources] = sides.map((row) =>
        [...row.children].flatMap(({ value }, kind) => Array(Number(value)).fill(kind + 1)),
      );
      const terms = { counterOfferInResponseToTradeId, offeredResources, wantedResources };
      send(49, { creator, isBankTrade: false, ...terms });
    };
    return [...sides, ...drafts.map(([label, id]) => element("button", label, propose(id)))];
  };

  const draw = async (send, stopCountdown) => {
    const text = await (await fetch("/controls")).text();
    if (text === shown) return;
    shown = text;
    const { status, buttons, pick, drafts, colour } = JSON.parse(text);
    const press = (steps) => ({ isTrusted }) => {
      for (const [action, payload] of steps) {
        if (action === 50 && isTrusted) stopCountdown(payload.id);
        send(action, payload);
      }
    };
    document.querySelector("main").replaceChildren(
      ...status.map((line) => element("p", line)),
      ...(pick ? picker(pick, send) : []),
      ...buttons.map(([label, steps]) => element("button", label, press(steps))),
      ...(drafts?.length ? editor(drafts, colour, send) : []),
    );
  };

  // The buttons are off from a message until they have been drawn for it.
  return (send, stopCountdown) => {
    const main = document.querySelector("main");
    main.inert = true;
    clearTimeout(timer);
    const mine = setTimeout(async () => {
      await draw(send, stopCountdown);
      main.inert = timer !== mine;
    }, 40);
    timer = mine;
  };
})();
