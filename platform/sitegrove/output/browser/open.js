// Runs on Browser's own origin: stores the login, the style and the first query, then moves on.
async function openBrowser() {
  const response = await fetch("state.json", { cache: "no-store" });
  for (const [key, value] of Object.entries(await response.json())) {
    const earlier = JSON.parse(localStorage.getItem(key));
    localStorage.setItem(key, JSON.stringify({ ...earlier, ...value }));
  }
  location.replace("/browser/");
}

openBrowser().catch((error) => {
  document.getElementById("message").textContent = `Run sitegrove browse again. ${error}`;
});
