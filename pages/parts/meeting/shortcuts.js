// Streamlit ignores shortcuts while a tab, a switch or a text box has the focus, so in a meeting these hand it back.
if (!window.handsBackFocus) {
  window.handsBackFocus = true;
  const handBack = () => location.pathname.endsWith("/meeting") && setTimeout(() => document.activeElement?.blur(), 50);
  addEventListener("click", (event) => {
    const isByMouse = event.detail > 0;
    if (isByMouse && event.target.closest('[role="tab"], [data-testid="stCheckbox"], [role="option"]')) handBack();
  }, true);
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.closest(".st-key-note")) handBack();
    const note = document.querySelector(".st-key-note input");
    const isTyping = event.target.closest("input, textarea");
    if (event.key.toLowerCase() === "n" && note && !isTyping && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      note.focus();
    }
  }, true);
}
