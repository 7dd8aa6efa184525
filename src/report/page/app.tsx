import { useLayoutEffect, useState } from "preact/hooks";
import type { PageData } from "../summary/model.js";
import { EntryList } from "./entry-list.js";
import { EntryPage, SideBySide } from "./entry-page.js";
import { arrive } from "./place.js";
import { href, type Route, useRoute } from "./route.js";
import { Sections } from "./sections.js";

export function App({ data }: { data: PageData }) {
  const route = useRoute();
  const tabs = [
    ...data.tabs.map(({ title }, index) => ({ title, view: index === 0 ? "" : title.toLowerCase() })),
    { title: data.noun === "episode" ? "Episodes" : "Sessions", view: "list" },
  ];
  useLayoutEffect(() => {
    document.title = `${data.title} · Forge`;
  }, []);
  useLayoutEffect(arrive, [route.visit]);
  return (
    <>
      <header>
        <a class="brand" href={href("")}>
          Forge
        </a>
        <nav aria-label="Report">
          {tabs.map(({ title, view }) => (
            <a key={view} href={href(view)} aria-current={view === route.view ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <ThemeSwitch />
      </header>
      <main tabIndex={-1} class={route.view === "side-by-side" ? "wide" : undefined}>
        <View data={data} route={route} />
      </main>
    </>
  );
}

function View({ data, route }: { data: PageData; route: Route }) {
  if (route.view === "list") return <EntryList data={data} route={route} />;
  if (route.view === "entry") return <EntryPage data={data} route={route} />;
  if (route.view === "side-by-side") return <SideBySide data={data} route={route} />;
  const tab = data.tabs.find(({ title }) => title.toLowerCase() === route.view) ?? data.tabs[0];
  return (
    <>
      <h1>{data.title}</h1>
      <p class="subtitle">{data.subtitle}</p>
      <Sections route={route} key={tab?.title} sections={tab?.sections ?? []} />
    </>
  );
}

function ThemeSwitch() {
  const [dark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  const flip = (): void => {
    document.documentElement.dataset.theme = dark ? "light" : "dark";
    setDark(!dark);
  };
  return (
    <button type="button" class="theme" onClick={flip} aria-label="Dark theme" aria-pressed={dark}>
      ◐
    </button>
  );
}
