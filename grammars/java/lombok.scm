; Lombok. An annotation of a class holds for all its fields.
([(class_declaration (modifiers (_ name: (_) @_annotation))) @definition (enum_declaration (modifiers (_ name: (_) @_annotation))) @definition
  (field_declaration (modifiers (_ name: (_) @_annotation)) declarator: (_) @definition)]
  (#match? @_annotation "^(lombok\\.)?(Data|Getter)$") (#set! getters))
([(class_declaration (modifiers (_ name: (_) @_annotation))) @definition (enum_declaration (modifiers (_ name: (_) @_annotation))) @definition
  (field_declaration (modifiers (_ name: (_) @_annotation)) declarator: (_) @definition)]
  (#match? @_annotation "^(lombok\\.)?(Data|Setter)$") (#set! setters))
([(class_declaration (modifiers (_ name: (_) @_annotation))) @definition (enum_declaration (modifiers (_ name: (_) @_annotation))) @definition
  (field_declaration (modifiers (_ name: (_) @_annotation)) declarator: (_) @definition)]
  (#match? @_annotation "^(lombok\\.)?(With)$") (#set! withers))
([(class_declaration (modifiers (_ name: (_) @_annotation) @_whole)) @definition (enum_declaration (modifiers (_ name: (_) @_annotation) @_whole)) @definition
  (field_declaration (modifiers (_ name: (_) @_annotation) @_whole) declarator: (_) @definition)]
  (#match? @_annotation "^(lombok\\.)?(Accessors)$") (#match? @_whole "fluent *= *true") (#set! fluent))
; Spring's `@Value` is on fields and has an argument.
((class_declaration (modifiers (_ name: (_) @_annotation))) @definition (#match? @_annotation "^(lombok\\.)?Value$") (#set! getters))
([(class_declaration (modifiers (_ name: (_) @_annotation))) (record_declaration (modifiers (_ name: (_) @_annotation)))
  (class_declaration body: (_ (constructor_declaration (modifiers (_ name: (_) @_annotation)))))] @definition
  (#match? @_annotation "^(lombok\\.)?(Super)?Builder$") (#set! builder))
