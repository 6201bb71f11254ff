// What is written on screens.

const listed = (text) => text.trim().split(/\s*,\s*/);
const oneOf = (text, options = listed(text)) => () => pick(...options);
const capital = (text) => text[0].toUpperCase() + text.slice(1);

const DAYS = listed("Sun, Mon, Tue, Wed, Thu, Fri, Sat");
const MONTH_NAMES = listed("January, February, March, April, May, June, July, August, September, October, November, December");
const MONTHS = MONTH_NAMES.map((name) => name.slice(0, 3));

const action = oneOf(`Save, Cancel, Delete, Edit, New, Add, Open, Close, Next, Back, Apply, Send, Reset, View all, More, OK, Yes, No, Go, Submit,
  Continue, Sign in, Sign up, Log out, Download, Upload, Share, Export, Import, Print, Copy, Paste, Cut, Undo, Redo, Refresh, Retry, Skip, Done,
  Confirm, Remove, Rename, Archive, Reply, Forward, Follow, Subscribe, Buy now, Add to cart, Checkout, Learn more, Get started, Try it free,
  Save changes, Create, Invite, Approve, Reject, Browse, Preview, Publish, Install, Update, Start, Stop, Run, Clear, Filter, Sort, Search, Select all,
  Duplicate, Move to, Connect, Book now, Join, Pay, Details, Show more, Discard, Accept, Decline, Help, Find, Replace, Zoom in, Insert, Merge, Sync`);
const place = oneOf(`Home, Dashboard, Inbox, Orders, Reports, Projects, Team, Users, Files, Settings, Help, Billing, Profile, Account, Library, Explore,
  Messages, Photos, Videos, Music, Calendar, Contacts, Tasks, Notes, Overview, Activity, Analytics, Products, Customers, Pricing, About, Blog, Docs,
  Support, Careers, News, Sports, Travel, Health, Shop, Deals, General, Security, Privacy, Advanced, History, Favorites, Recent, Shared, Trash, Drafts,
  Sent, Downloads, Documents, Desktop, Network, Wallet, Maps, Weather, Clock, Camera, Mail, Issues, Reviews, Events, Groups, Invoices, Features,
  Community, Sales, Members, Labels, Alerts, Devices, Tools, API, FAQ, All, Today, Popular, Archive, Logs, Jobs, Wiki, Store, Games, Books`);
const option = oneOf(`Wi-Fi, Bluetooth, Airplane Mode, Notifications, Dark mode, Do Not Disturb, Location services, Sounds & Haptics, Auto-update,
  Remember me, Keep me signed in, Show hidden files, Email alerts, Two-factor authentication, Battery saver, Language & Region, Display, Storage,
  Accessibility, Word wrap, Show grid, Snap to guides, Spell check, Autosave, Free shipping, In stock, I agree to the terms, Monthly, Yearly, Small,
  Medium, Large, Public, Private, Read only, Mobile data, Backup, Screen time, Font size, Brightness, Volume, Use system default, Send receipts,
  Allow comments, Weekly digest, Express delivery, Credit card, Match case, Show previews, Start at login, Vibrate, Keyboard, Date & Time, VPN, None`);
const status = oneOf("Active, Pending, Draft, Paid, Failed, New, Open, Closed, Shipped, Overdue, Beta, Pro, Sale, Admin, bug, urgent, Online, Done, High, Low");
const city = oneOf("London, Paris, Oslo, Tokyo, Lima, Cairo, Austin, Berlin, Sydney, Toronto, Mumbai, Madrid, Seoul, Nairobi, Quito, Zürich, New York");
const firstName = oneOf("Olivia, Jack, Wei, Maria, Quinn, Zoe, Amir, Priya, Lucas, Emma, Noah, Yuki, Fatima, Ivan, Grace, Diego, Sam, Ada, Tom, Chloe");
const lastName = oneOf("Smith, Chen, Lopez, Patel, Kim, Novak, Okafor, Müller, Rossi, Young, Garcia, Ito, Brown, Haddad, Berg, Walsh, Silva, Lee");
const brand = oneOf("Acme, Northwind, Lumen, Orbit, Pixelry, Vertex, Juniper, Kite, Nimbus, Harbor, Quill, Zest, Atlas, Fable, Tandem, Maple & Co");
const adjective = oneOf("Classic, Wireless, Organic, Vintage, Compact, Premium, Leather, Smart, Cotton, Outdoor, Slim, Ceramic, Quarterly, Weekly, Final, Blue");
const goods = oneOf("Headphones, Backpack, Lamp, Sneakers, Jacket, Mug, Watch, Chair, Notebook, Camera, Speaker, Kettle, Tent, Keyboard, Coffee, Desk");
const meeting = oneOf("Standup, Lunch, Design review, Dentist, Yoga, 1:1, Sprint planning, Flight, Birthday, Demo, Gym, Workshop, Interview, Call, Payday");
const column = oneOf("Name, Status, Date, Amount, Type, Size, Owner, Email, Role, Price, Qty, Total, ID, City, Modified, Category, Priority, Due, Score, Age");
const foreign = oneOf("Сохранить, Отмена, Настройки, Αποθήκευση, حفظ الملف, שמור, Übersicht, Paramètres, Configuración");
const word = oneOf(`the, the, the, of, and, and, to, to, in, for, with, your, you, is, on, by, at, this, from, not, or, if, it, we, a, a, I, will, can, be, are,
  has, been, new, all, more, account, order, report, project, team, file, name, address, time, price, plan, review, item, list, page, group, message,
  photo, travel, daily, public, ready, quality, quick, jump, extra, key, history, payment, language, country, window, global, important, changes,
  people, city, work, build, share, make, find, every, best, first, year, today, before, after, open, source, data, market, design, simple, faster,
  tomorrow, thanks, please, check, update, available, free, learn, world, local, energy, study, shows, why, how, what, just, great, next, week, version`);

const words = (low, high = low) => times(whole(low, high), () => word() + " ").trim();
const phrase = (low = 2, high = 5) => capital(words(low, high));
const sentence = () => phrase(4, 13) + pick(".", ".", ".", "?", "!");
const paragraph = (most = 4) => several(whole(1, most), sentence).join(" ");
const person = () => `${firstName()} ${lastName()}`;
const userName = () => firstName().toLowerCase() + pick("", "_dev", whole(1, 99), lastName().toLowerCase());
const email = () => `${firstName().toLowerCase()}@${pick("example.com", "mail.org", "acme.io")}`;
const address = () => `${pick("https://", "www.", "")}${word().toLowerCase()}${word()}.${pick("com", "org", "io")}${maybe(0.6, "/" + place().toLowerCase())}`;
const product = () => `${adjective()} ${goods()}`;
const topic = () => (chance(0.02) ? foreign() : pick(place, place, option, () => `${adjective()} ${place().toLowerCase()}`, () => phrase(2, 3))());
const fileName = () => pick(place().toLowerCase(), goods(), `IMG_${whole(100, 9999)}`) + pick(".pdf", ".png", ".txt", ".xlsx", ".js", ".py", ".zip", "");
const hint = () => pick(`Search ${place().toLowerCase()}`, "Search", "Search...", `Enter ${column().toLowerCase()}`, "Type here", email(), "Optional", column());

const count = () => String(whole(1, pick(9, 99, 999)));
const price = () => pick("$", "$", "$", "€", "£") + whole(1, pick(30, 200, 2500)).toLocaleString("en") + pick("", ".99", ".00", ".50");
const clock = () => `${whole(1, 12)}:${pick("00", "05", whole(10, 59))}${pick("", "", " AM", " PM")}`;
const date = () => pick(`${pick(...MONTHS)} ${whole(1, 28)}, ${whole(2015, 2027)}`, `${whole(1, 28)} ${pick(...MONTHS)}`, `2024-0${whole(1, 9)}-${whole(10, 28)}`,
  `${whole(1, 12)}/${whole(1, 28)}/${whole(19, 27)}`);
const ago = () => pick(`${whole(2, 23)} ${pick("hours", "days", "min")} ago`, `${whole(1, 9)}h`, "Yesterday");
const bytes = () => `${whole(1, 900)} ${pick("KB", "MB", "GB")}`;
const code = () => pick("ID", "#", "No. ", "B-", "v", "INV-") + whole(1, 9999);
const figure = () => pick(count, count, price, () => `${whole(1, 99)}%`, () => between(0, 99).toFixed(1), clock, code, date)();
const value = () => pick(person, city, status, place, figure, figure, email)();

// A form's labels, each with what is typed under it.
const QUESTIONS = [
  ["Name, Full name, Assignee, Contact", person], ["First name", firstName], ["Last name, Surname", lastName], ["Email, Email address, E-mail", email],
  ["Username, Login", userName], ["Password, Confirm password, PIN", () => "•".repeat(whole(6, 12))], ["City, Location, From, To, Country, Region", city],
  ["Date, Due date, Start, Birthday", date], ["Amount, Price, Budget", price], ["Quantity, Width, Height, Age, Port, ZIP code", count],
  ["Phone, Card number", () => `555 ${whole(100, 999)} ${whole(1000, 9999)}`], ["Title, Subject, Description, Notes, Message", phrase],
  ["Status, Type, Role, Priority", status], ["Category, Department, Folder", place], ["Company, Organization", brand], ["Website, URL, Server", address],
];
function question() {
  const [labels, answer] = pick(...QUESTIONS);
  return [pick(...listed(labels)), answer()];
}
