/** `user-card` as `userCard`. */
export function camelCase(name: string): string {
  return name.replace(/-+(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** `user-card` as `UserCard`. */
export function pascalCase(name: string): string {
  return camelCase(`-${name}`);
}

/** `UserCard` as `user-card`. */
export function kebabCase(name: string): string {
  return name.replace(/\B(?=[A-Z])/g, '-').toLowerCase();
}
