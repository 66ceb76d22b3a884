// A marker's name, which is also the name of their marks file.

/** Make a name safe as a file name on every system, and not that of a hidden or lock file. */
export function safeFileName(typed) {
  const safe = typed.normalize("NFC").replace(/[\\/:*?"<>|~\p{C}]/gu, "_");
  return safe.replace(/\.csv\s*$/i, "").replace(/^[.\s]+|[.\s]+$/g, "");
}

/** Remove the number that a browser adds to a second download: "Ann (1)" gives "Ann". */
export const withoutCopyNumber = (name) => name.replace(/ ?\(\d+\)$/, "");

/** Identify a marker in any letter case, since Ann.csv and ann.csv are one file on Windows. */
export const markerKey = (name) => name.normalize("NFC").toLowerCase();
