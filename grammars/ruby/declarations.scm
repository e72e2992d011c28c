([(class name: (scope_resolution scope: (_) @owner name: (_) @name)) (module name: (scope_resolution scope: (_) @owner name: (_) @name))] @definition)
(class) @definition.class
((module) @definition.module (#set! mixin) (#set! unqualified))
((assignment left: (constant) right: (call receiver: (constant) @_maker method: (_) @_new)) @definition.class
  (#any-of? @_maker "Struct" "Class" "Data") (#any-of? @_new "new" "define"))
(assignment left: (constant)) @definition.constant
(operator_assignment left: (constant)) @definition.constant
((assignment left: (constant) right: (call receiver: (constant) @_maker block: (_) @body)) @definition
  (#any-of? @_maker "Struct" "Class" "Data"))
((assignment left: (constant) right: (call receiver: (constant) @_maker arguments: (argument_list . (_) @extends))) (#eq? @_maker "Class"))

(method) @definition.function
((singleton_method object: (constant) @owner) @definition)
((singleton_method) @definition.function (#set! static))
(singleton_class value: [(call) (identifier)]) @object
((singleton_class) @scope (#set! static))
((alias) @definition.function (#set! spelled "^:?(\\S+)"))
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.method
  (#match? @_macro "^[cm]?attr(_reader|_writer|_accessor)?$") (#set! spelled "^:(\\w+)") (#set! accessor))
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_)? @body) @definition.method
  (#any-of? @_macro "define_method" "alias_method") (#set! spelled "^:([^\\s,)]+)"))

(superclass (_) @extends)
((call !receiver method: (identifier) @_mixer arguments: (argument_list [(constant) (scope_resolution)] @implements))
  (#any-of? @_mixer "include" "prepend" "extend"))

(assignment left: (instance_variable)) @field
(operator_assignment left: (instance_variable)) @field
((assignment left: [(identifier) (left_assignment_list)]) @local (#set! private))
((operator_assignment left: (identifier)) @local (#set! private))
((for pattern: (_) @local) (#set! private))
((rescue exceptions: (exceptions . (_) @type .)? variable: (exception_variable (identifier) @local)) (#set! private))
([(in_clause pattern: (identifier) @local) (array_pattern (identifier) @local) (as_pattern name: (_) @local) (keyword_pattern value: (identifier) @local)]
  (#set! private))
[(left_assignment_list) (destructured_left_assignment) (destructured_parameter) (rest_assignment)] @pattern.rest
(method_parameters (identifier) @parameter)
(block_parameters [(identifier) (destructured_parameter)] @parameter)
(lambda_parameters (identifier) @parameter)
([(optional_parameter name: (_) @parameter) (keyword_parameter name: (_) @parameter)] (#set! optional))
([(splat_parameter) (hash_splat_parameter) (forward_parameter)] @parameter (#set! variadic))
((block_parameter) @parameter (#set! unlisted))
[(block) (do_block) (lambda)] @scope

((call !receiver method: (identifier) @_loader arguments: (argument_list . (string . (string_content) .) @source .) @import)
  (#eq? @_loader "require_relative") (#set! prefix "./") (#set! binds "nothing"))
((call !receiver method: (identifier) @_loader arguments: (argument_list (string . (string_content) .) @source .) @import)
  (#any-of? @_loader "require" "load" "autoload") (#set! binds "nothing"))

(comment) @comment
