// The results file, as far as the page reads it. docs/reports.md describes it.

/** Slice, row and column. */
type Point = [number, number, number];

type Outcome = "correct" | "no fault found" | "warns as expected" | "fails as expected" | "failed" | "skipped";

interface Place {
    file: string;
    line: number;
    column: number;
    length: number;
}

interface Note extends Place {
    message: string;
    role?: string;
}

interface TimelineEntry extends Place {
    name: string;
    queue: string;
    after: number[];
    unordered: boolean;
}

interface Finding extends Place {
    kind: string;
    rule?: string;
    severity: "error" | "warning";
    message: string;
    count: number;
    work_item?: Point;
    object: string;
    notes: Note[];
    help: string;
    timeline: TimelineEntry[];
}

interface Cause extends Note {
    help: string;
    findings: number[];
}

interface TraceStep extends Place {
    launch: number;
    kernel: string;
    work_item: Point;
    expression: string;
    value: string;
    operands: { expression: string; value: string }[];
    depth: number;
    remark: string;
}

interface Trace {
    trace_of: string;
    trace: TraceStep[];
}

interface LineCoverage {
    file: string;
    line: number;
    count: number;
    branches: number[];
}

interface Fix {
    patch: string;
    edits: Note[];
    complete: boolean;
    proof: string;
    left: Note[];
}

interface Mutant extends Note {
    sort: string;
    caught: boolean;
    tried: boolean;
    remark: string;
    noticed_with: string;
}

interface Mutation {
    score?: number;
    caught: number;
    notes: string[];
}

interface Explanation {
    id: string;
    summary: string;
    message: string;
    share: number;
    suspects: number[];
}

interface Patch {
    origin: Point;
    size: Point;
    step: Point;
    expected?: number;
    actual: number;
    states: number;
}

interface Excerpt {
    extent: Point;
    channels: number;
    has_expected: boolean;
    unwritten: number;
    wrongly_written?: number;
    errors: { exponent: number; count: number }[];
    non_finite_errors: number;
    landmarks: number[];
    patches: Patch[];
}

interface Output {
    name: string;
    type: string;
    shape: number[];
    holds_structs: boolean;
    mismatches: number;
    tolerance: string;
    tolerance_reason?: string;
    has_unheld_values?: boolean;
    limits: { absolute?: number; relative?: number; ulp?: number; adds_limits?: boolean };
    explanations: Explanation[];
    excerpt: Excerpt;
}

interface Run extends Trace {
    case: string;
    variant: string;
    device: string;
    driver: string;
    title: string;
    case_file: string;
    outcome: Outcome;
    reason: string;
    findings: Finding[];
    causes: Cause[];
    further_traces: Trace[];
    coverage: LineCoverage[];
    fix?: Fix;
    mutation?: Mutation;
    mutants?: Mutant[];
    case_keys: Record<string, string>;
    silenced: Finding[];
    expect: { kind: string; rule?: string; line: number; found: boolean }[];
    allow: string[];
    checks: string[];
    checked_in_part: string[];
    inputs: string;
    reproduce: string;
    kernel_output: string;
    checked_launches: number;
    unchecked_launches: number;
    compared_checked_output: boolean;
    seconds: Record<string, number>;
    outputs: Output[];
    main_source: string;
    source_directory: string;
    sources: Record<string, string>;
}

interface Results {
    version: string;
    runs: Run[];
    device_differences: { runs: [number, number]; output: string; message: string }[];
    streams: string[];
}

/** The overview, or a run's page. */
interface Page {
    element: HTMLElement;
    /** Brings it in line with the address. */
    show(address: { path: string; options: Record<string, string | undefined> }): void;
}

/** Draws an output for a Viewport: as pictures, or as a plot. */
interface Viewer {
    element: HTMLElement;
    draw(): void;
}

// TypeScript 4 does not know it yet.
declare const DecompressionStream: new (format: string) => TransformStream<Uint8Array, Uint8Array>;
