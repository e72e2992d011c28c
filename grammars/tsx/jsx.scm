; An element is a call of its component. Lower-case names are the host's own tags.
((jsx_opening_element name: (_) @callee) @call (#match? @callee "^[^a-z]|[.]") (#set! anyArguments))
((jsx_self_closing_element name: (_) @callee) @call (#match? @callee "^[^a-z]|[.]") (#set! anyArguments))
((jsx_opening_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
((jsx_self_closing_element name: (identifier) @ignore) (#match? @ignore "^[a-z]"))
(jsx_closing_element) @ignore
([(jsx_opening_element name: (_) @owner (jsx_attribute . (property_identifier) @initializer.parameter))
  (jsx_self_closing_element name: (_) @owner (jsx_attribute . (property_identifier) @initializer.parameter))]
  (#match? @owner "^[^a-z]|[.]"))
