; The manifest masks a Bats test as a function whose name is all underscores.
((function_definition name: (_) @_name) @definition.function
  (#match? @_name "^_{7,}$") (#set! spelled "^@test[ \t]+[\"']?(.*?)[\"']?[ \t]*$") (#set! suffix " test"))
; Functions and variables do not share names.
((function_definition) @definition.function (#set! suffix "()") (#set! global))
(program (variable_assignment name: (variable_name)) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name)) @definition.variable))
(declaration_command) @wrapper
(declaration_command ["local" "declare" "typeset"] [(variable_name) @local (variable_assignment name: (variable_name) @local)])
((command name: (_) @_loader . argument: (_) @source) @import (#any-of? @_loader "source" "." "load") (#set! wildcard))
((comment) @comment (#not-match? @comment "^#(!| *shellcheck )"))

((command name: (command_name (word) @name)) @call (#set! suffix "()"))
; These run their first argument as a command.
((command name: (_) @_runner . argument: (word) @name @call) (#any-of? @_runner "run" "time" "trap") (#set! suffix "()"))
[(simple_expansion (variable_name) @identifier) (expansion (variable_name) @identifier) (subscript name: (_) @identifier)]
