// Package ledger keeps, in each folder that gets outputs, the record of which files texkiln made there, and from what.
// Any number of goroutines and processes may share one. What is damaged counts as never written.
//
// # Format, version 1
//
// It is text. The first line is "texkiln record 1 GENERATION SIZE". Both numbers have 16 hexadecimal digits: a random
// one that changes when the record is compacted, and its size then. A record of a later version is neither read nor
// written, and the run warns of it.
//
// Each further line is an entry, with tabs between its fields. Texts are quoted as Go quotes strings.
//
//   - Name: The output's, in this folder.
//   - State: "intent", written before the output takes its name, or "made", written after, which ends every earlier
//     entry of that name.
//   - Recipe: A fingerprint of the options that bear on the bytes. For a project's output, " for " and the path of the
//     project file follow.
//   - Program: The version. A build that is no release adds a hash of its executable.
//   - Hash, stamp: The output's.
//   - Path, hash, stamp: For each input. The path has forward slashes, and is - for a stream.
//   - Checksum: The CRC-32 of all before the last tab, in hexadecimal. A line that fails it is ignored.
//
// A hash is BLAKE3, in hexadecimal. A stamp is four decimal numbers: the size, the times of the last write and of the
// last change of any kind in nanoseconds since 1970, and the inode or file index. Either is empty if it is not known.
//
// # Stamps
//
// A stamp only saves reading: a file that still has its stamp is taken to have the same bytes. Any other is hashed,
// and its new stamp is noted. A file is never replaced on the word of a stamp. It is hashed first, and checked again
// just before the rename. These cases record less:
//
//   - A file was written within a tick of the clock (20 ms, or 2 s where times are whole seconds), so a second write
//     might not show: No stamp.
//   - A new output: Its stamp, after its time is moved a microsecond off the tick. No stamp if the file system drops
//     that.
//   - A source changed during its conversion: Neither, so the next update converts it.
//   - A source above 1 MiB, in a run without --update that converts it at more than 100 MB a second: No hash, which
//     would slow that run. If the stamp changes, an update converts it once, and leaves the output if the bytes are
//     the same.
//
// # Kills, and runs at once
//
// A run locks the record (flock, or LockFileEx) while it checks an output, notes the intent, renames, and notes that.
// So whichever file a kill leaves has an entry. On a file system without locks, two runs may lose each other's
// entries.
//
// Entries are appended, and a run without --update on named files reads none. When the record has doubled, the entries
// in force whose files exist are appended once more, copied to the start, and the rest is cut off. Appending is not
// synced, so a loss of power may cost the last entries.
//
// A run also locks its temporary file until that has its name. A build, or --in-place, removes those that nobody has
// locked.
//
// # The journal
//
// .texkiln-journal has the same format. Each entry is an intent with the recipe and the hash of a changed file, and is
// written before the file is replaced.
package ledger
