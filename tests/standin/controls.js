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

  const draw = async (send) => {
    const text = await (await fetch("/controls")).text();
    if (text === shown) return;
    shown = text;
    const { status, buttons, pick } = JSON.parse(text);
    const press = (steps) => () => {
      for (const step of steps) send(...step);
    };
    document.querySelector("main").replaceChildren(
      ...status.map((line) => element("p", line)),
      ...(pick ? picker(pick, send) : []),
      ...buttons.map(([label, steps]) => element("button", label, press(steps))),
    );
  };

  // The buttons are off from a message until they have been drawn for it.
  return (send) => {
    const main = document.querySelector("main");
    main.inert = true;
    clearTimeout(timer);
    const mine = setTimeout(async () => {
      await draw(send);
      main.inert = timer !== mine;
    }, 40);
    timer = mine;
  };
})();
