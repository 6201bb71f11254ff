// Controls in the made-up look. Each maker settles a style, and returns what draws one control.

const plain = {
  button() {
    const t = theme;
    const height = t.height * pick(1, 1, 0.8, 1.2);
    const [radius, pad] = [pick(t.radius, t.radius, t.radius, 99), t.size * between(0.45, 1.5)];
    const type = `font-weight:${pick(400, 400, 700)};${maybe(0.2, "text-transform:uppercase;")}`;
    return (inner, state = {}, more = "") => {
      const color = solid();
      const filled = `background:${color};color:${t.dark && chance(0.2) ? "#111" : "#fff"};`;
      const outlined = `border:1px solid ${t.border};background:${t.surface};color:${t.ink};`;
      const look = pick(
        filled, filled, filled + shadow(), outlined, outlined, outlined + shadow(),
        `border:${pick(1, 2)}px solid ${color};color:${color};`,
        `background:${t.shade(between(9, 22))};color:${t.ink};`,
        `background:${t.shade(between(5, 12))};border:1px solid ${t.shade(between(20, 60))};color:${t.ink};`,
        `background:${t.wash};color:${t.accent};`,
        `background:${t.shade(between(45, 85))};color:${t.surface};`,
        `background:linear-gradient(#fff4,#0002),${color};color:#fff;`,
        state.square ? outlined : `color:${color};font-weight:700;${maybe(0.6, "text-transform:uppercase;")}`,
      );
      const dull = `background:${t.shade(between(2, 13))};color:${t.shade(between(22, 44))};${maybe(0.5, `border:1px solid ${t.line};`)}`;
      const width = state.square ? `width:${height}px;` : `padding:0 ${pad}px;`;
      const box = `height:${height}px;border-radius:${radius}px;white-space:nowrap;flex:none;`;
      const paint = state.disabled && chance(0.4) ? dull : look + faded(state);
      const style = flex(6, "justify-content:center") + box + width + type + paint + more;
      return div(style, inner, faced("button", state));
    };
  },

  entry() {
    const t = theme;
    const radius = `border-radius:${pick(t.radius, t.radius, t.radius, 22)}px;`;
    const outlined = `border:1px solid ${t.border};background:${pick(t.surface, t.page)};${radius}`;
    const look = pick(
      outlined, outlined, outlined, outlined, outlined + "box-shadow:inset 0 1px 2px #0002;",
      `border:1px solid ${t.border};background:${t.dark ? "#0005" : t.shade(3)};${radius}`,
      `border:2px solid ${t.border};${radius}`,
      `background:${t.shade(between(4, 9))};${radius}`,
      `background:${t.surface};${radius}${shadow()}`,
      `background:${t.shade(6)};border-bottom:1px solid ${t.muted};`,
      `border-bottom:${pick(1, 2)}px solid ${pick(t.muted, t.accent, t.border)};padding:0 2px;`,
    );
    const [pad, faint] = [whole(5, 16), t.shade(between(25, 58))];
    return (face, state = {}, { notch = "", typed = value(), prompt = hint() } = {}) => {
      const blank = face !== "dropdown" && chance(0.55);
      if (face === "field" && chance(0.07)) typed = "•".repeat(whole(5, 12));
      if (face === "text area") typed = sentence();
      let text = blank ? maybe(0.65, div(`color:${faint}`, prompt, VALUE)) : div("", typed, VALUE);
      const inner = pick(iconButton(pick("eye", "close"), t.icon * 0.9, "padding:0"), icon(pick("search", "calendar"), t.icon * 0.9));
      let end = maybe(0.2, inner);
      let start = maybe(0.18, icon(pick("search", null), t.icon, `color:${t.muted}`));
      let height = `height:${t.height + 8 * !!notch}px;`;
      if (face === "dropdown") {
        const caret = pick("chevron down", "chevron down", "caret down", "up and down");
        [start, end] = ["", icon(caret, t.size * between(0.9, 1.3), `color:${pick(t.muted, t.ink)}`)];
      } else if (face === "text area") {
        const grip = "repeating-linear-gradient(135deg,#0000 0 2px,#888 2px 3px)";
        const corner = "position:absolute;right:1px;bottom:1px;clip-path:polygon(100% 0,100% 100%,0 100%)";
        [start, end] = ["", maybe(0.6, div(`${corner};width:8px;height:8px;background:${grip}`))];
        height = `height:${whole(70, 140)}px;align-items:start;padding-top:8px;white-space:normal;`;
      }
      const grey = `background:${t.shade(between(4, 14))};color:${t.muted};`;
      const dull = state.disabled ? pick(grey, grey, grey + faded(state), faded(state)) : "";
      const glow = `border-color:${t.accent};${maybe(0.5, `box-shadow:0 0 0 3px ${t.wash};`)}`;
      const focus = state.invalid ? `border-color:${t.error};${maybe(!look.includes("solid"), `border:1px solid ${t.error};`)}` : maybe(0.08, glow);
      const box = `position:relative;white-space:nowrap;color:${t.ink};padding:0 ${pad}px;${height}`;
      const content = start + div("overflow:hidden;flex:1;max-height:100%", text) + end + notch;
      return div(flex(8) + box + look + focus + dull, content, part(face) + flags({ ...state, blank }));
    };
  },

  checkbox() {
    const t = theme;
    const side = Math.round(t.size * between(0.95, pick(1.2, 1.4, 1.4, 2)));
    const edge = pick(`1px solid ${t.border}`, `1px solid ${t.muted}`, `2px solid ${t.muted}`);
    const box = `width:${side}px;height:${side}px;border-radius:${pick(0, 2, 3, 4, 5)}px;border:${edge};`;
    const off = `background:${pick(t.surface, t.surface, t.shade(5), t.dark ? "#0006" : "#fff")};`;
    const filled = `background:${t.accent};border-color:${t.accent};color:${t.dark ? pick("#fff", "#111") : "#fff"};`;
    const on = pick(filled, filled, filled, `color:${pick(t.accent, t.ink)};`);
    const path = `<path d="M${whole(4, 6)} 12l4.5 5L${whole(18, 20)} 7" fill="none" stroke="currentColor"`;
    const tick = `<svg viewBox="0 0 24 24" style="display:block">${path} stroke-width="${between(2, 4.5)}"/></svg>`;
    return (state) => (state.checked ? div(box + on, tick) : div(box + off));
  },

  radio() {
    const t = theme;
    const [side, dot] = [Math.round(t.size * between(0.95, pick(1.2, 1.4, 1.4, 2))), whole(22, 48)];
    const edge = pick(`1px solid ${t.border}`, `1px solid ${t.muted}`, `2px solid ${t.muted}`);
    const box = `width:${side}px;height:${side}px;border-radius:50%;border:${edge};`;
    const off = `background:${pick(t.surface, t.shade(5), t.dark ? "#0006" : "#fff")};`;
    const [inside, around] = pick([t.accent, t.surface], ["#fff", t.accent]);
    const paint = `radial-gradient(${inside} ${dot}%,${around} ${dot + 7}%)`;
    return (state) => div(box + (state.checked ? `border-color:${t.accent};background:${paint}` : off));
  },

  switch() {
    const t = theme;
    const height = Math.round(t.size * between(1.15, 2));
    const width = height * between(1.6, 2.2);
    const thin = chance(0.25);
    const [inset, track] = thin ? [0, height * 0.15] : [between(1, 4), 0];
    const round = `position:absolute;border-radius:${pick(99, 99, 99, 99, 4)}px;`;
    const hollow = !thin && chance(0.3);
    const [offTrack, lift] = [t.shade(between(9, 42)), thin || chance(0.3) ? shadow() : ""];
    return ({ checked }) => {
      const rest = hollow ? `border:1px solid ${t.border}` : `background:${offTrack}`;
      const lit = `background:${t.accent};opacity:${thin ? 0.5 : 1}`;
      const knob = checked ? (thin ? t.accent : "#fff") : hollow ? t.muted : "#fafafa";
      const place = `top:${inset}px;${checked ? "right" : "left"}:${inset}px;`;
      const size = `width:${height - 2 * inset}px;height:${height - 2 * inset}px;`;
      return div(
        `position:relative;width:${width}px;height:${height}px`,
        div(`${round}inset:${track}px 0;${checked ? lit : rest}`) +
          div(`${round}${place}${size}background:${knob};${lift}`),
      );
    };
  },

  slider() {
    const t = theme;
    const [knob, track, at] = [Math.round(t.size * between(0.8, 1.7)), whole(2, 8), whole(0, 85)];
    const rest = t.shade(between(10, 35));
    const paint = `linear-gradient(90deg,${pick(t.accent, t.accent, rest)} ${at + 2}%,${rest} 0)`;
    const face = pick(`background:${t.accent}`, `background:#fff;border:${pick(1, 2)}px solid ${pick(t.accent, t.border)}`);
    const handle = `position:absolute;left:${at}%;width:${knob}px;height:${knob}px;border-radius:${pick(99, 99, 3)}px;`;
    const inner = div(`flex:1;height:${track}px;border-radius:9px;background:${paint}`) + div(handle + maybe(0.4, shadow()) + face);
    return () => div(flex(0, `position:relative;flex:1;height:${knob}px`), inner);
  },

  badge() {
    const size = Math.max(10, theme.size * between(0.68, 0.98));
    const box = `font-size:${size}px;line-height:${between(1.3, 1.9)};padding:0 ${whole(4, 10)}px;`;
    const shape = `display:inline-block;flex:none;white-space:nowrap;border-radius:${pick(3, 4, 6, 99, 99)}px;font-weight:${pick(400, 700)};`;
    const kind = pick(0, 0, 1, 1, 2);
    return (text, more = "") => {
      const [h, s] = [between(0, 360), pick(5, 70, 85, 95)];
      const ink = `color:${hsl(h, s, theme.dark ? 68 : 36)};`;
      const look = [
        `background:${hsl(h, s, 45)};color:${h > 35 && h < 70 ? "#111" : "#fff"};`,
        `background:${hsl(h, s, 50, 0.16)};${ink}`,
        `border:1px solid;${ink}`,
      ][more ? 0 : kind];
      return span(box + shape + look + more, text, faced("badge"));
    };
  },

  tabs(kind = pick("line", "line", "line", "folder", "pill", "segment")) {
    const t = theme;
    const box = `padding:${t.size * between(0.3, 0.85)}px ${t.size * between(0.55, 1.4)}px;white-space:nowrap;${maybe(0.3, "flex:1;")}`;
    const type = maybe(0.25, "text-transform:uppercase;font-size:.9em;") + maybe(0.3, "font-weight:700;");
    const idle = `color:${pick(t.muted, t.ink, kind === "folder" ? t.accent : t.muted)};`;
    const active = {
      line: `color:${pick(t.accent, t.accent, t.ink)};border-bottom:${whole(1, 3)}px solid ${t.accent};margin-bottom:-1px`,
      folder: `border:1px solid ${t.border};border-bottom-color:${t.surface};margin-bottom:-1px;border-radius:5px 5px 0 0`,
      pill: `border-radius:${t.radius}px;${pick(`background:${t.accent};color:#fff`, `background:${t.wash};color:${t.accent}`)}`,
      segment: `border-radius:${t.radius}px;background:${t.dark ? t.shade(25) : t.surface};${shadow()}`,
    }[kind];
    const rule = `border-bottom:1px solid ${t.line}`;
    const bar = { line: maybe(0.8, rule), folder: rule, pill: "", segment: `background:${t.shade(8)};padding:3px;border-radius:${t.radius}px` }[kind];
    return (captions, chosen) => {
      const tab = (caption, i) =>
        div(flex(6, "justify-content:center") + box + type + (i === chosen ? active : idle), caption, role("tab", { selected: i === chosen }));
      return div(`display:flex;flex:none;${bar}`, captions.map(tab).join(""));
    };
  },
};
