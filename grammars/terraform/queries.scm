; A resource is a member of its type, which is outside the project.
((config_file (body (block . (identifier) @_kind . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) . (block_start) @body) @definition.variable))
  (#any-of? @_kind "resource" "data" "ephemeral"))
((block . (identifier) @_kind) @definition (#eq? @_kind "data") (#set! suffix " data"))
((block . (identifier) . (string_lit (template_literal) @identifier) . (string_lit)) (#set! qualified) (#set! silent))

; The rest are names of the folder. Only an output is looked up by its plain name, since it is a member of a module.
((config_file (body (block . (identifier) @_kind . (string_lit (template_literal) @name) . (block_start) @body) @definition.variable))
  (#any-of? @_kind "variable" "module" "output"))
((block . (identifier) @_kind) @definition (#eq? @_kind "variable") (#set! owner "var") (#set! suffix " var"))
((block . (identifier) @_kind) @definition (#eq? @_kind "module") (#set! owner "module") (#set! suffix " module"))
((block . (identifier) @_kind) @definition (#eq? @_kind "output") (#set! owner "output"))
((config_file (body (block . (identifier) @_kind (body (attribute . (identifier) @name) @definition.variable))))
  (#eq? @_kind "locals") (#set! owner "local") (#set! suffix " local"))

; A module stands for its source's folder, whose variables it sets.
((block . (identifier) @_kind (body (attribute (identifier) @_key (expression (literal_value (string_lit) @type))))) @definition
  (#eq? @_kind "module") (#eq? @_key "source"))
((attribute (identifier) @_key (expression (literal_value (string_lit) @source @require))) (#eq? @_key "source") (#match? @source "^\"\\.\\.?[/\"]"))
(((attribute (identifier) @_key (expression (literal_value (string_lit) @receiver))) (attribute (identifier) @name) @member @write)
  (#eq? @_key "source") (#set! suffix " var"))
(((attribute (identifier) @name) @member @write (attribute (identifier) @_key (expression (literal_value (string_lit) @receiver))))
  (#eq? @_key "source") (#set! suffix " var"))

; The grammar keeps `a.b.c` flat, so each step stands for all up to its end.
(((variable_expr) @_root . (get_attr (identifier) @name) @member) (#eq? @_root "var") (#set! suffix " var"))
(((variable_expr) @_root . (get_attr (identifier) @name) @member) (#eq? @_root "local") (#set! suffix " local"))
(((variable_expr) @_root . (get_attr (identifier) @name) @member) (#eq? @_root "module") (#set! suffix " module"))
(((variable_expr) @_root . (get_attr) . (get_attr) @member) (#eq? @_root "data") (#set! suffix " data"))
(((variable_expr) @receiver . (get_attr (identifier) @name) @member) (#not-any-of? @receiver "var" "local" "module"))
([(get_attr) (index)] @receiver . (get_attr (identifier) @name) @member)
((get_attr) @inner . (index) @same)
((variable_expr) @identifier (#set! qualified) (#set! silent))

(for_expr) @scope
(for_intro (identifier) @local)
(comment) @comment
