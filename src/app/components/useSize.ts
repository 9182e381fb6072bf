import { type RefObject, useLayoutEffect, useState } from 'react';

/** Returns the element's size in CSS pixels, or zeros until it is mounted. */
export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const updateSize = () => {
      setWidth(target.clientWidth);
      setHeight(target.clientHeight);
    };
    updateSize();
    const observer = new ResizeObserver(updateSize);
    observer.observe(target);
    return () => observer.disconnect();
  }, [element]);
  return { width, height };
}
