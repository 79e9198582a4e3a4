import { Download } from "lucide-preact";
import { sum } from "../arithmetic";
import { blobOf } from "../binary";
import { downloadFolder } from "../files/transfer";
import { bytes, counted } from "../format";
import { CopyField } from "../frame/copy-field";
import { Dialog } from "../frame/dialog";
import { dialog, reporting } from "../state/notices";
import type { Session } from "../state/session";
import { bundleOf, INSTALL } from "./bundle";

export async function offerBundle(session: Session): Promise<void> {
  const { folder, scenario, ...program } = session.recordOf(true);
  const { name, line, files, remarks } = bundleOf({
    ...program,
    files: await folder(),
    scenario: { ...scenario, faults: session.faults.value },
  });
  const blobs = new Map(Object.entries(files).map(([path, content]) => [`${name}/${path}`, blobOf(content)]));
  const size = sum(Object.values(files).map(({ length }) => length));
  dialog.value = (
    <Dialog title="Run on real Spark" class="form">
      <p>
        Take the program and its data to any computer with Python and Java 17 or 21. Unzip the download, and run these
        in its folder.
      </p>
      <CopyField label="Install Spark" text={INSTALL} />
      <CopyField label="Run the program" text={line} rows={3} />
      {remarks.map((remark) => (
        <small key={remark}>{remark}</small>
      ))}
      <footer>
        <span class="muted">
          {counted(blobs.size, "file")}, {bytes(size)}
        </span>
        <button
          type="button"
          class="button primary"
          autofocus
          onClick={() => reporting(() => downloadFolder(`${name}/`, blobs))}
        >
          <Download size={15} />
          Download {name}.zip
        </button>
      </footer>
    </Dialog>
  );
}
