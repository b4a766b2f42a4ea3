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

interface Finding extends Place {
    kind: string;
    severity: "error" | "warning";
    message: string;
    count: number;
    work_item?: Point;
    object: string;
    notes: (Place & { message: string })[];
    help: string;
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
    errors: { exponent: number; count: number }[];
    non_finite_errors: number;
    landmarks: number[];
    patches: Patch[];
}

interface Output {
    name: string;
    type: string;
    shape: number[];
    mismatches: number;
    tolerance: string;
    explanations: Explanation[];
    excerpt: Excerpt;
}

interface Run {
    case: string;
    variant: string;
    device: string;
    title: string;
    case_file: string;
    outcome: Outcome;
    reason: string;
    findings: Finding[];
    silenced: Finding[];
    expect: { kind: string; line: number; found: boolean }[];
    allow: string[];
    checks: string[];
    inputs: string;
    reproduce: string;
    kernel_output: string;
    checked_launches: number;
    unchecked_launches: number;
    compared_checked_output: boolean;
    seconds: Record<string, number>;
    outputs: Output[];
    main_source: string;
    sources: Record<string, string>;
}

interface Results {
    version: string;
    runs: Run[];
    device_differences: { runs: [number, number]; output: string; message: string }[];
    streams: string[];
}

/** Draws an output for a Viewport: as pictures, or as a plot. */
interface Viewer {
    element: HTMLElement;
    draw(): void;
}

// TypeScript 4 does not know it yet.
declare const DecompressionStream: new (format: string) => TransformStream<Uint8Array, Uint8Array>;
