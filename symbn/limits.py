"""Every limit on the size of input and work. `docs/limits.md` states them for users."""

FILE_BYTES = 64 * 2**20
"""A model file, after decompression."""

FILE_PARTS = 2**20
"""The statements, rows, comments or XML elements of another tool's file."""

WORKBOOK_BYTES = 512 * 2**20
"""An XLSX file, unpacked."""

LINE_CHARACTERS = 1_000_000
"""One line of a `.bn` file, one question, or one list of names in another tool's file."""

NESTING = 100
"""Brackets, calls and operators inside one another."""

DIGITS = 100_000
"""A typed number, or the result of arithmetic on typed numbers."""

ROOT_DIGITS = 1_000
"""A number under a root, which sympy searches for perfect powers."""

DEGREE = 10_000
"""The exponent of anything but a number, the index of a root, and the argument of exp."""

TERMS = 200_000
"""A closed form, multiplied out."""

TABLE_CELLS = 2**22
"""One table of a model."""

MODEL_CELLS = 2**24
"""All the tables of a model that is read from a file."""

SCALED_BYTES = 2**29
"""One table, as integers over a common denominator."""

NOISY_MAX_CELLS = 2**20
"""All the tables that the noisy-MAX nodes of a file stand for."""

EDGES = 100_000
"""A graph that is read from DOT or dagitty text."""

SHEET_WORLDS = 2**18
"""The rows of a joint table in a spreadsheet."""

ANSWER_ROWS = 2**17
"""A table in an answer, a `sum`, or the worlds of a joint that is built from a network."""

TIME_STEPS = 100_000
"""How far a model over time is unrolled."""

CHAIN_STATES = 256
"""The Markov chain behind `stationary`."""

MEMORY_BYTES = 2 * 2**30
"""The factors of one elimination, unless the user allows more."""

ORDERED_VARIABLES = 14
"""The hidden variables of `best_order`."""

SURVEYED_VARIABLES = 10
"""For going through every statement about two variables."""

SURVEYED_CELLS = 2**18
"""All the marginals of a distribution whose every statement is checked."""

AXIOM_VARIABLES = 8
"""For going through every instance of the axioms."""

SPARSEST_VARIABLES = 7
"""For going through every order."""

MARKOV_NODES = 2_000
"""A graph whose Markov statements are all listed."""

LISTED_SEPARATORS = 1_000
"""The minimal separators of two sets."""

LISTED_PATHS = 1_000
"""The paths between two sets that are listed as an answer."""
LISTED_GRAPHS = 1_000
"""The members of an equivalence class, or the DAGs that fit some statements."""
FITTED_VARIABLES = 5
"""For going through every DAG."""
PC_TESTS = 20_000
"""The independences that one run of PC asks for."""
LISTED_CLIQUES = 10_000
"""The maximal cliques of a graph."""
PARAMETER_CLIQUES = 5_000
"""The maximal cliques of a Markov network whose free parameters are counted."""
FILL_IN_EDGES = 100_000
"""Those of one triangulation."""
TREEWIDTH_STEPS = 2_000_000
"""The times that the search for a treewidth looks at a node."""
ROUNDS, LOOPY_MESSAGES = 1_000, 200_000
"""The rounds of loopy propagation, and the messages that all of them send and take in."""
MESSAGE_DIGITS, LOOPY_DIGITS = 100_000, 50_000_000
"""One entry of such a message, and the entries of all of them."""
MESSAGE_TERMS = 5_000
"""The closed forms of one such message, multiplied out."""

EQUATIONS = 2_000
"""The lines and equations of working that is verified."""

WORKING_CHARACTERS, WORKING_LINE = 400_000, 20_000
"""The characters of such working, and of one line of it."""

SENTENCE_WORDS = 300
"""The words and formulas of one sentence of it."""

WRITTEN_OUT = 5_000
"""The operands of one chain of it, once the names in it are written out."""

LISTED_TIES = 100
"""Tied best assignments that are listed. All of them are counted."""

PICTURE_NODES, PICTURE_EDGES = 2_000, 4_000
"""The variables and the arrows of one picture."""

PICTURE_BARS = 2_000
"""The states of all variables, where each gets a bar."""

PICTURE_PIXELS = 40_000_000
"""A PNG."""

LAYOUT_SECONDS = 60
"""One run of Graphviz."""

PLOT_LINES = 12
"""The curves of one plot."""

PROOF_VARIABLES = 1_000
"""In an implication, or in the graph whose Markov statements it starts from."""

PROOF_PREMISES = 5_000
"""Given statements."""

PROOF_LINES = 10_000
"""A typed proof."""

PROOF_SECONDS = 10.0
"""The search for a proof or a counterexample, unless the user allows more."""

ANSWER_CHARACTERS = 1_000
"""An answer that is checked, beyond ten times the length of the right one."""

SAMPLES = 10**9
"""One run of a sampler, with those that are thrown away."""

ESTIMATES = 20_000
"""The probabilities that one run estimates."""

COLUMN_STATES = 1_000
"""The states of a variable that are read off a column of data."""

COUNT_DIGITS = 15
"""The count of one row of data, before the point."""

LEARNED_CELLS = 2**18
"""All the tables that are learned."""

SEARCHED_CELLS = 2**14
"""One table of a graph that is searched for."""

SEARCHED_VARIABLES = 14
"""Exact search for the best graph."""

PLATEAU = 50
"""Graphs of equal score that hill climbing looks at before it stops."""

EM_STEPS = 10_000
"""Steps of EM, exact or on the way to convergence."""

EM_CELLS = 2**22
"""The factors that fill in the gaps of one row."""

COMPLETIONS = 2**12
"""The completed rows behind `elbo`."""

VARIANTS, CHOICES = 1_000, 10
ROOM_LINES = 25
"""Of one exercise, and of one of its questions."""

RANGE_VALUES, RANGE_PLACES = 10_000, 12
"""The values in the range of a symbol, and the digits of each."""

DRILLS, DRILL_NODES = 40, 20
"""The statements of one drill, and the size of its graph."""

WORKBENCH_SECONDS, WORKBENCH_JOBS = 20.0, 4
"""One job of the workbench, unless the user allows more; and the jobs that run at once."""

WORKBENCH_FILE_BYTES = 4 * 2**20
"""A file that the workbench opens, and the text in its editor."""

REQUEST_BYTES, REPLY_BYTES = 6 * 2**20, 8 * 2**20
"""Between the workbench's page and its server."""

WORKBENCH_STATES = 5_000
"""The states of all the variables that the workbench shows."""

DRAWN_NODES, DRAWN_EDGES = 150, 300
"""A graph that the workbench lays out. The variables of a larger one are listed."""

SLIDERS = 48
"""The symbols of a model that is explored."""

DECISIONS = 500
"""Those of one influence diagram. Each remembers all that came before it."""

CASES = 200
"""Those of a closed form in one symbol, such as a maximum."""

POLICY_ROWS = 256
"""Past this many states of knowledge, a policy lists only the variables that bear on it."""

TREE_LEAVES, TREE_DEPTH = 256, 40
"""A decision tree that is drawn, and the variables on one of its paths."""

NUMBER_STATES = 10_000
"""The states of a variable that come from a range, a binomial or a definition."""

MODEL_STATES = 2**21
"""The states of all the variables of a file. A short line can stand for many."""

BINOMIAL_TRIALS, SYMBOLIC_TRIALS = 2_000, 100
"""Of a binomial, and of one whose chance is no fraction."""

FORMULA_STEPS = 2**21
"""The operations on fractions that one formula takes. One on closed forms counts for 1,000."""

COVARIANCE_PAIRS = 20_000
"""The pairs of dependent terms in one variance, where their sum takes too many values."""

MEASURED_WORLDS = 2**14
"""The joint that tables beside a causal graph are multiplied out to."""

TWIN_NODES = 20_000
"""The variables of a twin network."""

FORMULA_TERMS = 2_000
"""The probabilities in a formula that `identify` gives."""

WITNESS_WORLDS = 2**16
"""The observed worlds on which two witnesses are compared, and the entries of a table there."""

TRIED_SETS = 100_000
"""The sets that are tried as front doors, or as the conditions of instruments."""

RESPONSE_TYPES, RESPONSE_WORLDS = 2**14, 2**18
"""The unknowns of the linear program behind `bounds`, and the worlds that its terms come from."""

JOINT_NORMALS = 500
"""The normal variables whose joint distribution is held at once."""

DEVIATIONS = 500
"""The argument of Φ. Its decimal has some 54,000 zeros there."""

FORMULA_WORK = 100_000
"""The probabilities in a formula for an effect that is marked, once its sums are written out."""
