; Functions that are named by atoms: plugs, and a module with a function and its arguments.
((call target: (identifier) @_macro (arguments . (atom) @named)) (#any-of? @_macro "plug" "setup" "setup_all"))
[(arguments (alias) @receiver . (atom) @named . (list)) (tuple . (alias) @receiver . (atom) @named . (list) .)]
