const BUILT_IN_GROUP =
  /^((apps|batch|autoscaling|extensions|(events|discovery|storage|networking)\.k8s\.io)\/)?v\d\w*$/;

/** Whether its kind is Kubernetes' own. A custom resource may well be called Service or Node. */
export const isBuiltIn = ({ apiVersion }: { apiVersion?: unknown }): boolean =>
  typeof apiVersion !== "string" || apiVersion === "" || BUILT_IN_GROUP.test(apiVersion);
