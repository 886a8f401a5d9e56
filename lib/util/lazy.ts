export function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}

export function memoised<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => {
    let value = made.get(key);
    if (value === undefined && !made.has(key)) made.set(key, (value = make(key)));
    return value as Value;
  };
}

const STATE = Symbol("lazy");

interface Holder {
  [STATE]: { context: unknown; values: Record<string, unknown> };
}

/**
 * Gives objects properties that are built from a context when they are first read. They are enumerable, so a copy or a
 * message between threads has them all. The accessors are shared, which keeps thousands of such objects cheap.
 */
export function lazyProperties<Context, Values>(builders: {
  [Name in keyof Values]: (context: Context) => Values[Name];
}): <Target extends object>(target: Target, context: Context) => Target & Values {
  const descriptors = Object.entries<(context: Context) => unknown>(builders).map(
    ([name, build]): [string, PropertyDescriptor] => [
      name,
      {
        enumerable: true,
        get(this: Holder) {
          const { context, values } = this[STATE];
          return values[name] === undefined ? (values[name] = build(context as Context)) : values[name];
        },
        set(this: Holder, value: unknown) {
          this[STATE].values[name] = value;
        },
      },
    ],
  );
  return (target, context) => {
    Object.defineProperty(target, STATE, { value: { context, values: {} } });
    for (const [name, descriptor] of descriptors) Object.defineProperty(target, name, descriptor);
    return target as typeof target & Values;
  };
}

/** As `memoised`, for texts. They are held for as long as the function is. */
export function remembering<Value extends object | boolean>(make: (text: string) => Value): (text: string) => Value {
  const made = new Map<string, Value>();
  return (text) => {
    let value = made.get(text);
    if (value === undefined) made.set(text, (value = make(text)));
    return value;
  };
}
