// The options of each analysis. The package has exact types here, written from the registry.

export type Requests = Record<string, object>;
