// Take a search result's excerpt from the page's prose, not its code or formulas.

addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const toText = Search.htmlToText;
  const code = /<pre>.*?<\/pre>|<summary>.*?<\/summary>/gs;
  const formulas = /\\\(.*?\\\)|\\\[.*?\\\]/gs;
  Search.htmlToText = (html, anchor) =>
    toText(html.replace(code, ""), anchor).replace(formulas, "…");
});
