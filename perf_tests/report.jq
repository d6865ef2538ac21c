# The table and the chart of scripts/perf-report.

def in_order: reduce .[] as $item ([]; if index([$item]) then . else . + [$item] end);

def digits($n):
  if . == 0 then "0"
  else ([$n - 1 - (log10 | floor), 0] | max) as $places
    | (. * pow(10; $places) | round | tostring) as $all
    | ("0" * ($places + 1 - ($all | length)) // "") + $all
    | if $places == 0 then . else .[:-$places] + "." + .[-$places:] end
  end;

# A name is MATRIX/CONTENDER/iterations:1/manual_time, and MATRIX may be a path.
def runs:
  if any(.benchmarks[]; .error_occurred) then error("a benchmark failed its check") else . end
  | [.benchmarks[] | (.name | split("/")) as $parts | select($parts | length > 3)
     | . + {matrix: $parts[-4], contender: $parts[-3], ms: (.real_time / 1000)}];

def row($title; cell):
  . as $runs
  | [$title, (($runs.matrices[]) as $matrix | [$runs.chosen[] | select(.matrix == $matrix) | cell][0] // "-")]
  | "| " + join(" | ") + " |";

def table:
  runs as $all
  | ($all | map(.matrix) | in_order) as $matrices
  | def of($contender): {matrices: $matrices, chosen: ($all | map(select(.contender == $contender)))};
    def each_with(field): $all | map(select(field > 0) | .contender) | in_order[];
    def positive(field; $n): field | select(. > 0) | digits($n);
    "| | " + ($matrices | join(" | ")) + " |",
    "|---" * (($matrices | length) + 1) + "|",
    (of("Seidel auto") | row("**Seidel auto / SpMV**"; "**" + (.over_spmv | digits(3)) + "**"),
      row("Its colors"; .colors | tostring),
      row("Its bytes a second / the triad's"; .of_triad | digits(2)),
      row("Its memory / the CRS arrays': kept; peak"; (.memory | digits(3)) + "; " + (.peak | digits(3)))),
    (each_with(.ms) as $name | of($name)
      | row($name; positive(.ms; 3) + (if .cg_steps > 0 then " (\(.cg_steps))" else "" end))),
    (each_with(.solved_ms) as $name | of($name)
      | row("Setup; with CG: " + $name; positive(.setup_ms; 2) + "; " + ([positive(.solved_ms; 3)][0] // "-")));

# For each matrix: Seidel's default and Kokkos Kernels' best exact mode, over the SpMV, on a logarithmic axis.
def chart:
  runs as $all
  | ($all | map(.matrix) | in_order) as $matrices
  | def x: 150 + 78 * (. * 2 | log2) | round;
    def best($matrix; $pattern):
      [$all[] | select(.matrix == $matrix and .ms > 0 and (.contender | test($pattern))) | .over_spmv] | min | values;
    def bar($y; $color):
      "<rect x='150' y='\($y)' width='\([x - 150, 1] | max)' height='14' fill='\($color)'/>",
      "<text x='\([x, 150] | max + 5)' y='\($y + 12)'>\(digits(3))</text>";
    (60 + 40 * ($matrices | length)) as $height
  | "<svg xmlns='http://www.w3.org/2000/svg' width='680' height='\($height)' font-family='sans-serif' font-size='13'>",
    "<rect width='100%' height='100%' fill='white'/>",
    "<text x='10' y='20'>A symmetric sweep, in SpMVs (log scale): <tspan fill='#1565c0'>Seidel</tspan> and " +
      "<tspan fill='#757575'>Kokkos Kernels' best exact mode</tspan></text>",
    "<path d='M\(1 | x) 32V\($height - 20)' stroke='black' stroke-dasharray='3'/>",
    "<text x='\(1 | x)' y='\($height - 6)' text-anchor='middle'>1 SpMV</text>",
    ($matrices | to_entries[] | (38 + 40 * .key) as $y | .value as $matrix
      | "<text x='140' y='\($y + 19)' text-anchor='end'>\($matrix | @html)</text>",
        (best($matrix; "^Seidel auto$") | bar($y; "#1565c0")),
        (best($matrix; "^KK (?!two-stage)") | bar($y + 15; "#9e9e9e"))),
    "</svg>";
