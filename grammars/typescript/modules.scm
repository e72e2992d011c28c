((import_statement (import_clause (identifier) @alias @import) source: (_) @source) (#set! member "default"))
(import_statement (import_clause (namespace_import (identifier) @alias) @import) source: (_) @source)
(import_statement (import_clause (named_imports (import_specifier) @import)) source: (_) @source)
((import_statement . source: (_) @source) @import (#set! binds "nothing"))
(import_require_clause (identifier) @alias source: (_) @source) @import

((export_statement) @wrapper (#set! exported))
((export_statement (export_clause (export_specifier) @import) source: (_) @source) (#set! exported) (#set! hidden))
((export_statement (namespace_export (_) @alias) @import source: (_) @source) (#set! exported) (#set! hidden))
((export_statement "*" source: (_) @source) @import (#set! wildcard) (#set! exported) (#set! hidden))
(export_statement (export_clause (export_specifier) @export) !source)
((export_statement "default" [declaration: (_) @value value: (_) @value]) @export (#set! name "default"))
((export_statement "=" (_) @value) @export (#set! name "="))
((export_statement value: [(function_expression !name) (arrow_function) (class !name)]) @definition.variable (#set! name "default"))

; CommonJS
((call_expression function: (identifier) @_require arguments: (arguments . (string) @source)) @require (#eq? @_require "require"))
(call_expression function: (import) arguments: (arguments . (string) @source)) @require
((assignment_expression left: (member_expression) @_target right: (_) @value) @export
  (#eq? @_target "module.exports") (#set! name "="))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (identifier) @value) @export
  (#any-of? @_exports "exports" "module.exports"))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (_) @value) @definition.variable
  (#any-of? @_exports "exports" "module.exports") (#not-match? @value "^([\\w$]+|void 0|exports\\..*)$")
  (#set! exported) (#set! hidden))
((assignment_expression left: (_) @_target right: [(function_expression name: (_) @name) (class name: (_) @name)] @value) @definition.variable
  (#eq? @_target "module.exports"))
((assignment_expression left: (_) @_target right: [(function_expression !name) (arrow_function) (class !name)] @value) @definition.variable
  (#eq? @_target "module.exports") (#set! name "exports") (#set! hidden))
((export_statement value: [(function_expression name: (_) @name) (class name: (_) @name)] @value) @definition.variable)
((arguments (function_expression name: (_)) @definition.function) (#set! ownSelf))
