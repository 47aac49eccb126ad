/**
 * Imports a package from this folder's own install.
 *
 * @param {string} name
 */
export const importPeer = (name) => import(name);
