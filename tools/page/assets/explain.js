// The dialog that says how a value is worked out.

function explainedItem(part) {
  const source = [part.about, part.place].filter(Boolean).join(", ");
  return el("li", {},
    el("code", {}, part.formula), " = ", el("strong", {}, part.text),
    source && el("span", { class: "faint" }, ` (${source})`),
    (part.parts.length > 0 || part.cut) && el("ul", {},
      part.parts.map(explainedItem), part.cut && el("li", { class: "faint" }, "and more")));
}

async function showExplanation(name) {
  const answer = await post("explain", { name }).catch(() => ({ problem: kGone }));
  const dialog = byId("explain");
  fill(dialog,
    el("div", { class: "tools" },
      el("h2", { id: "explain-title" }, name),
      el("button", { type: "button", click: () => dialog.close() }, "Close")),
    answer.problem ? el("pre", {}, answer.problem) : [
      answer.marginals.length > 0 && plainTable(["input", "today", "one step", "is worth"], answer.marginals),
      answer.cut && el("p", { class: "faint" }, "Only the nearest inputs were tried; it may read more."),
      el("ul", { class: "tree" }, explainedItem(answer.tree)),
    ]);
  if (!dialog.open) dialog.showModal();
}
