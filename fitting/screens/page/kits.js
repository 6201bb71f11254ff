// Open UI kits: their style sheets and markup. "?" takes the state, "~" its name in a class,
// and "$" the content.
// A control that a kit lacks is the browser's own, as the kit restyles it.

const input = (type, more = "") => `<input type="${type}" ${more} ?>`;
const classed = (name) => (type) => input(type, `class="${name.replaceAll("%", type)}"`);
const both = (make) => ({ checkbox: make("checkbox"), radio: make("radio") });
const KITS = {
  browser: { css: [] },
  pico: {
    css: ["@picocss/pico/css/pico.min.css"], dark: { "data-theme": "dark" },
    buttons: ["", "secondary", "outline", "contrast", "outline secondary"],
    switch: input("checkbox", 'role="switch"'),
  },
  uikit: {
    css: ["uikit/dist/css/uikit.min.css"], table: "uk-table uk-table-divider uk-table-small",
    buttons: ["default", "primary", "secondary", "danger"].map((k) => `uk-button uk-button-${k}`),
    field: "uk-input", "text area": "uk-textarea", dropdown: "uk-select", ...both(classed("uk-%")),
    slider: classed("uk-range")("range"), badges: ["uk-badge", "uk-label", "uk-label uk-label-success"],
    tabs: ['<ul class="uk-tab">$</ul>', '<li class="?"><a>$</a></li>', "uk-active"],
  },
  fomantic: {
    css: ["fomantic-ui-css/semantic.min.css"], table: "ui celled unstackable table", form: "ui form",
    buttons: ["", "primary", "basic", "red", "basic green", "black"].map((k) => `ui button ${k}`),
    ...both((type) => `<div class="ui ${type} checkbox">${input(type)}<label></label></div>`),
    switch: `<div class="ui toggle checkbox">${input("checkbox")}<label></label></div>`,
    badges: ["ui label", "ui red label", "ui teal circular label", "ui basic label"],
    tabs: ['<div class="ui tabular menu">$</div>', '<a class="item ?">$</a>', "active"],
  },
  foundation: {
    css: ["foundation-sites/dist/css/foundation.min.css"], table: "unstriped",
    buttons: ["", "secondary", "success", "alert", "hollow", "small warning"].map((k) => `button ${k}`),
    switch: `<div class="switch tiny">${classed("switch-input")("checkbox")}<label class="switch-paddle"></label></div>`,
    badges: ["label", "label alert", "label success"],
    tabs: ['<ul class="tabs">$</ul>', '<li class="tabs-title"><a ?>$</a></li>', 'aria-selected="true"'],
  },
  materialize: {
    css: ["@materializecss/materialize/dist/css/materialize.min.css"], table: "striped",
    buttons: ["btn", "btn filled", "btn tonal", "btn outlined", "btn elevated"], dropdown: "browser-default",
    ...both((type) => `<label>${classed("filled-in with-gap")(type)}<span></span></label>`),
    switch: `<div class="switch"><label>${input("checkbox")}<span class="lever"></span></label></div>`,
  },
  daisy: {
    css: ["daisyui/dist/full.css"], dark: { "data-theme": "dark" }, table: "table table-zebra",
    buttons: ["", "btn-primary", "btn-outline", "btn-accent btn-sm", "btn-neutral btn-sm"].map((k) => `btn ${k}`),
    field: "input input-bordered", "text area": "textarea textarea-bordered", dropdown: "select select-bordered",
    ...both(classed("% %-primary")), switch: classed("toggle toggle-primary")("checkbox"),
    slider: classed("range range-xs")("range"), badges: ["badge badge-primary", "badge badge-outline", "badge badge-warning"],
    tabs: ['<div class="tabs tabs-boxed">$</div>', '<a class="tab ?">$</a>', "tab-active"],
  },
  pure: {
    css: ["purecss/build/pure-min.css"], table: "pure-table pure-table-striped", form: "pure-form",
    buttons: ["pure-button", "pure-button pure-button-primary"],
  },
  milligram: { css: ["milligram/dist/milligram.min.css"], buttons: ["button", "button button-outline"] },
  water: { css: ["water.css/out/light.min.css"] },
  mui: {
    css: ["muicss/dist/css/mui.min.css"], table: "mui-table mui-table--bordered", form: "mui-textfield",
    buttons: ["raised", "primary", "danger", "accent"].map((k) => `mui-btn mui-btn--${k}`),
    tabs: ['<ul class="mui-tabs__bar">$</ul>', '<li class="?"><a>$</a></li>', "mui--is-active"],
  },
  antd: {
    css: ["antd/dist/antd.min.css"],
    buttons: ["", "", "ant-btn-primary", "ant-btn-primary ant-btn-dangerous", "ant-btn-dashed"].map((k) => `ant-btn ${k}`),
    field: "ant-input", "text area": "ant-input",
    ...both((type) => `<span class="ant-${type} ant-${type}-~"><span class="ant-${type}-inner"></span></span>`),
    switch: '<button class="ant-switch ant-switch-~"><div class="ant-switch-handle"></div></button>',
    badges: ["", "red", "green", "blue", "gold"].map((k) => `ant-tag ant-tag-${k}`),
  },
  element: {
    css: ["element-theme-chalk/lib/index.css"],
    buttons: ["default", "primary", "success", "danger is-plain", "warning is-round"].map((k) => `el-button el-button--small el-button--${k}`),
    form: "el-input el-textarea", field: "el-input__inner", "text area": "el-textarea__inner",
    ...both((type) => `<span class="el-${type}__input is-~"><span class="el-${type}__inner"></span></span>`),
    switch: '<div class="el-switch is-~"><span class="el-switch__core"></span></div>',
    badges: ["success", "info", "danger", "dark"].map((k) => `el-tag el-tag--small el-tag--${k}`),
  },
  carbon: {
    css: ["carbon-components/css/carbon-components.min.css"], table: "bx--data-table",
    buttons: ["primary", "secondary", "tertiary", "danger"].map((k) => `bx--btn bx--btn--sm bx--btn--${k}`),
    field: "bx--text-input", "text area": "bx--text-area",
    badges: ["red", "green", "blue", "gray"].map((k) => `bx--tag bx--tag--${k}`),
  },
  onsen: {
    css: ["onsenui/css/onsen-css-components.min.css"],
    buttons: ["", "button--outline", "button--light", "button--cta", "button--material"].map((k) => `button ${k}`),
    field: "textarea", "text area": "textarea",
    checkbox: `<label class="checkbox">${classed("checkbox__input")("checkbox")}<div class="checkbox__checkmark"></div></label>`,
    switch: `<label class="switch">${classed("switch__input")("checkbox")}<div class="switch__toggle"><div class="switch__handle"></div></div></label>`,
    badges: ["notification"],
  },
  picnic: {
    css: ["picnic/picnic.min.css"], buttons: ["", "success", "warning", "error"],
    ...both((type) => `<label>${input(type)}<span class="checkable"></span></label>`),
    badges: ["label", "label success", "label error"],
  },
  spectre: {
    css: ["spectre.css/dist/spectre.min.css", "spectre.css/dist/spectre-exp.min.css"], table: "table table-striped",
    buttons: ["btn", "btn btn-primary", "btn btn-success", "btn btn-error btn-sm"],
    field: "form-input", "text area": "form-input", dropdown: "form-select", slider: classed("slider")("range"),
    ...both((type) => `<label class="form-${type}" style="display:block">${input(type)}<i class="form-icon"></i></label>`),
    switch: `<label class="form-switch" style="display:block">${input("checkbox")}<i class="form-icon"></i></label>`,
    badges: ["label label-rounded label-primary", "label label-warning", "chip"],
    tabs: ['<ul class="tab">$</ul>', '<li class="tab-item ?"><a>$</a></li>', "active"],
  },
  blueprint: {
    css: ["@blueprintjs/core/lib/css/blueprint.css"], dark: { class: "bp5-dark" }, table: "bp5-html-table bp5-html-table-striped",
    buttons: ["", "bp5-intent-primary", "bp5-intent-danger", "bp5-outlined"].map((k) => `bp5-button ${k}`),
    field: "bp5-input", "text area": "bp5-input",
    ...Object.fromEntries([["checkbox", "checkbox"], ["radio", "radio"], ["switch", "checkbox"]].map(([face, type]) =>
      [face, `<label class="bp5-control bp5-${face}">${input(type)}<span class="bp5-control-indicator"></span></label>`])),
    badges: ["bp5-tag", "bp5-tag bp5-round bp5-intent-success", "bp5-tag bp5-minimal bp5-intent-danger"],
  },
};

// The makers of `plain`, with those that the kit can supply replaced.
function makers(kit) {
  const marked = (state) => (state.checked ? " checked" : "") + (state.disabled ? " disabled" : "");
  const off = (state) => (state.disabled ? "is-disabled" : "");
  const drawn = (markup) => () => (state) => markup.replace("?", marked(state)).replace("~", state.checked ? "checked" : "off");
  const own = {
    button: () => (inner, state = {}, more = "") =>
      `<button class="${pick(...(kit.buttons || [""]))} ${off(state)}" ${faced("button", state)}${marked(state)}
        style="${flex(6, "justify-content:center;white-space:nowrap;flex:none;width:auto;margin:0")}${more}">${inner}</button>`,
    entry: () => (face, state = {}, { typed = value(), prompt = hint() } = {}) => {
      const edge = maybe(state.invalid, "border-color:#d33;");
      const blank = face !== "dropdown" && chance(0.6);
      const tags = `class="${kit[face] || ""}" ${part(face)}${flags({ ...state, blank })}${marked(state)}`;
      const style = `width:100%;margin:0;${edge}`;
      const text = blank ? maybe(0.65, `placeholder="${prompt}"`) : `value="${typed}"`;
      const control = {
        field: `<input type="${chance(0.1) ? "password" : "text"}" ${tags} style="${style}" ${text}>`,
        "text area": `<textarea rows="3" ${tags} style="${style}min-height:70px" ${text}>${blank ? "" : sentence()}</textarea>`,
        dropdown: `<select ${tags} style="${style}"><option>${typed}</option></select>`,
      }[face];
      return `<div class="${kit.form || ""} ${off(state)}" style="margin:0;padding:0">${control}</div>`;
    },
    checkbox: drawn(kit.checkbox || input("checkbox", 'style="margin:0"')),
    radio: drawn(kit.radio || input("radio", 'style="margin:0"')),
    slider: () => () => (kit.slider || input("range")).replace("?", `value="${whole(0, 100)}" style="width:100%;margin:0"`),
  };
  if (kit.switch) own.switch = drawn(kit.switch);
  if (kit.badges) own.badge = () => (text) =>
    `<span class="${pick(...kit.badges)}" ${faced("badge")} style="white-space:nowrap;flex:none">${text}</span>`;
  if (kit.tabs) own.tabs = () => (captions, chosen) => {
    const [bar, tab, active] = kit.tabs;
    const one = (caption, i) => tab.replace("?", i === chosen ? active : "").replace("<a", `<a ${role("tab", { selected: i === chosen })}`)
      .replace("$", () => span(flex(6, "display:inline-flex;white-space:nowrap"), caption));
    return bar.replace("$", () => each(captions, one));
  };
  return { ...plain, ...own };
}
