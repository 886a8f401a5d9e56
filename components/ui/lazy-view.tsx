import { Component, lazy, type ComponentType, type ReactElement, type ReactNode } from "react";
import { isLoadError, NOT_LOADED } from "@/lib/browser/load-error";
import { Dialog } from "./dialog";
import { Failure } from "./states";

interface BoundaryProps {
  fallback: (retry: () => void) => ReactNode;
  /** Called once a failure is no longer shown. */
  onLeave: () => void;
  children: () => ReactNode;
}

class LoadBoundary extends Component<BoundaryProps, { error?: Error }> {
  override state: { error?: Error } = {};
  static getDerivedStateFromError = (error: Error) => ({ error });

  override componentWillUnmount(): void {
    if (this.state.error) this.props.onLeave();
  }

  private readonly retry = (): void => {
    this.props.onLeave();
    this.setState({ error: undefined });
  };

  override render(): ReactNode {
    const { error } = this.state;
    if (error && !isLoadError(error)) throw error;
    return error ? this.props.fallback(this.retry) : this.props.children();
  }
}

/**
 * `React.lazy`, with a message and a retry for a script that does not arrive. A component that has `onClose` is a
 * dialog, and so is its message. `Instead` offers what can be done without it.
 */
export function lazyView<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Instead?: ComponentType<Props>,
): ComponentType<Props> {
  let View = lazy(load);
  // React keeps a failure for ever, so the next attempt needs a new component.
  const renew = (): void => void (View = lazy(load));
  return function LazyView(props: Props): ReactElement {
    const fallback = (reset: () => void): ReactNode => {
      if (!("onClose" in props)) return <Failure error={new Error(NOT_LOADED)} retry={reset} />;
      const footer = (
        <>
          {Instead && <Instead {...props} />}
          <button className="button button-primary">Try again</button>
        </>
      );
      return (
        <Dialog title="This could not be loaded" onClose={props.onClose as () => void} onSubmit={reset} footer={footer}>
          <p role="alert">{NOT_LOADED}</p>
        </Dialog>
      );
    };
    return (
      <LoadBoundary fallback={fallback} onLeave={renew}>
        {() => <View {...props} />}
      </LoadBoundary>
    );
  };
}
