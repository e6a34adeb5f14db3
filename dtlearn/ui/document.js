// Shows a rendered document, and reports a click on a node or a count.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".dt") ?? parentElement.appendChild(document.createElement("div"));
  root.className = data.pickable ? "dt dt-pickable" : "dt";
  if (root.shown !== data.html) root.innerHTML = root.shown = data.html;
  for (const figure of root.querySelectorAll(".diagram")) {
    const node = figure.querySelector(".lit") ?? figure.querySelector("svg").lastElementChild;
    figure.scrollLeft += node.getBoundingClientRect().left - figure.getBoundingClientRect().left - figure.clientWidth / 2 + 40;
  }
  root.onclick = root.onkeydown = ({ target, key }) => {
    const { jump, lights } = target.closest("[data-jump], [data-lights]")?.dataset ?? {};
    if (data.pickable && (jump ?? lights) && (key ?? "Enter") === "Enter" && !(key && target.matches("button"))) setTriggerValue("picked", jump ?? lights);
  };
}
