// One whole screen of a family, which fills the window. A kit's name is a family too.

const FAMILIES = { "made-up": drawApplication, phone: drawPhone, desktop: drawDesktop, site: drawSite, widgets: drawWidgets, sparse: drawSparse, figures: drawFigures, bare: drawBare };
const styleSheets = {};

function addKit(name, texts) {
  styleSheets[name] = texts.map((text) => {
    const styleSheet = new CSSStyleSheet();
    styleSheet.replaceSync(text);
    return styleSheet;
  });
}

// The first layer. It is isolated, so that nothing in it rises above an overlay.
function show(html) {
  const isExact = devicePixelRatio > 1 || chance(0.5);
  const look = `${lettering()}background:${theme.page};text-rendering:${isExact ? "geometricPrecision" : "auto"}`;
  document.body.innerHTML = div(`position:fixed;inset:0;${look}`, stack(0, html, "position:absolute;inset:0;overflow:hidden;isolation:isolate"));
  for (const node of document.querySelectorAll("[data-scrolled]")) node.scrollTop = pick(0, 0, 0, 0, random(), 1) * (node.scrollHeight - node.clientHeight);
}

async function drawScreen(family, number) {
  seed = number;
  kit = KITS[family];
  theme = newTheme(chance(kit && !kit.dark ? 0 : family === "sparse" ? 0.15 : 0.3));
  make = kit ? makers(kit) : plain;
  const root = document.documentElement;
  for (const name of root.getAttributeNames()) root.removeAttribute(name);
  for (const [name, setting] of Object.entries(kit?.dark || {})) root.setAttribute(name, theme.dark ? setting : "light");
  document.adoptedStyleSheets = styleSheets[family] ?? [];
  (FAMILIES[family] ?? drawApplication)(innerWidth, innerHeight);
  await document.fonts.ready;
  return truth();
}
