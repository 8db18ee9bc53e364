// The page is whole without this. It folds long parts, and adds ways to search and rank cells.
const folds = [...document.querySelectorAll("details")];
const fold = part => { part.open = !part.hasAttribute("data-folded"); };
folds.forEach(fold);

let wereOpen = [];
addEventListener("beforeprint", () => {
  wereOpen = folds.map(part => part.open);
  folds.forEach(part => { part.open = true; });
});
addEventListener("afterprint", () => folds.forEach((part, i) => { part.open = wereOpen[i]; }));

for (const tools of document.querySelectorAll(".tools")) {
  const section = tools.closest("section");
  const [search, order, status] = ["input", "select", "output"].map(tag => tools.querySelector(tag));
  const tables = [...section.querySelectorAll(".plot tbody")].map(body => [body, [...body.rows]]);
  const rows = tables.flatMap(([, listed]) => listed);
  tools.hidden = false;

  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(" ").filter(Boolean);
    let found = 0;
    for (const row of rows) {
      const label = row.cells[0].textContent.toLowerCase();
      found += !row.classList.toggle("unmatched", !words.every(word => label.includes(word)));
    }
    section.classList.toggle("searched", words.length > 0);
    status.value = words.length ? `${found} of ${rows.length} match` : "";
    for (const part of section.querySelectorAll("details")) {
      const matches = part.querySelector(".plot tbody tr:not(.unmatched)") !== null;
      part.classList.toggle("unmatched", !matches);
      if (words.length) part.open = matches; else fold(part);
    }
  });

  order.addEventListener("change", () => {
    const [field, sign] = order.value.split(" ");
    // A thin cell is often extreme by chance, so it ranks after the others.
    const tier = row => !(field in row.dataset) ? 2 : field === "point" && row.matches(".thin") ? 1 : 0;
    const compare = (a, b) => tier(a) - tier(b) || sign * (a.dataset[field] - b.dataset[field]) || 0;
    for (const [body, listed] of tables) {
      for (const row of field ? [...listed].sort(compare) : listed) body.append(row);
    }
  });
}
