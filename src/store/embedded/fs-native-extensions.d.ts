declare module "fs-native-extensions" {
  /** Takes an exclusive kernel lock on the open file, or returns false if another holds it. */
  export function tryLock(fd: number): boolean;
}
