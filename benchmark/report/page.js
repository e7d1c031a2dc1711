for (const filters of document.querySelectorAll(".filters")) {
  const items = [...filters.parentElement.querySelectorAll(".item")];
  const apply = () => {
    const words = filters.querySelector("input").value.trim().toLowerCase();
    const chosen = [...filters.querySelectorAll("select")].filter((select) => select.value);
    for (const item of items) {
      const tags = [...item.querySelectorAll(".tag")];
      const has = (select) => tags.some((tag) => tag.dataset.name === select.name && tag.textContent === select.value);
      item.hidden = !(chosen.every(has) && item.textContent.toLowerCase().includes(words));
    }
    filters.querySelector("output").value = `${items.filter((item) => !item.hidden).length} of ${items.length}`;
  };
  filters.addEventListener("input", apply);
  apply();
}
