"""Thunderbird on a test's own profile, with no network."""

from contextlib import contextmanager

from firefox import Marionette, marionette, offline

PREFERENCES = {
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.shell.checkDefaultClient": False,
    "mailnews.database.global.indexer.enabled": False,
    "mailnews.start_page.enabled": False,
}
# Thunderbird puts these before what it downloads. Imported mail lacks them.
FIELDS = f"X-Mozilla-Status: 0000\nX-Mozilla-Status2: 00000000\nX-Mozilla-Keys:{' ' * 80}\n"
# A folder is written as "ACCOUNT/NAME".
HELPERS = """
const {MailServices} = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const {NetUtil} = ChromeUtils.importESModule("resource://gre/modules/NetUtil.sys.mjs");
const until = async test => { while (!test()) await new Promise(go => setTimeout(go, 20)) };
function find(path) {
  const [account, name] = path.split("/");
  const server = MailServices.accounts.allServers.find(each => each.username == account);
  const root = server.rootFolder.QueryInterface(Ci.nsIMsgLocalMailFolder);
  return (root.getChildNamed(name) || root.createLocalSubfolder(name))
    .QueryInterface(Ci.nsIMsgLocalMailFolder);
}
async function open(path) {
  const folder = find(path);
  try { folder.updateFolder(null) } catch (reparsing) {}
  await until(() => {
    try { return !folder.locked && folder.getDatabaseWOReparse().summaryValid } catch (error) {}
  });
  return folder;
}
const text = header => new Promise(done => {
  const uri = header.folder.getUriForMsg(header);
  let all = "";
  try {
    MailServices.messageServiceFromURI(uri).streamMessage(uri, {
      QueryInterface: ChromeUtils.generateQI(["nsIStreamListener"]),
      onStartRequest() {},
      onDataAvailable(_, stream, __, size) { all += NetUtil.readInputStreamToString(stream, size) },
      onStopRequest() { done(all) },
    }, null, null, false, "", false);
  } catch (error) { done(error.name) }
});
const finished = start => new Promise(done => start({
  OnStartRunningUrl() {}, OnStopRunningUrl: (_, status) => done(status),
  onStartCopy() {}, onProgress() {}, setMessageKey() {}, getMessageId() {}, onStopCopy: done,
}));
"""


class Thunderbird(Marionette):
    def run(self, script, *arguments):
        return self.in_chrome(HELPERS + script, *arguments)

    def add_account(self, name, kind, store, folder=None):
        """Its mail is in the profile, unless a folder is given."""
        self.run("""const [name, kind, store, path] = arguments;
            Services.prefs.setStringPref("mail.serverDefaultStoreContractID",
                                         `@mozilla.org/msgstore/${store}store;1`);
            const server = MailServices.accounts.createIncomingServer(name, `${name}.test`, kind);
            if (path)
              server.localPath = await IOUtils.getFile(path);
            MailServices.accounts.createAccount().incomingServer = server;
            MailServices.accounts.saveAccountInfo();
            Services.prefs.savePrefFile(null);""", name, kind, store, folder and str(folder))

    def add(self, folder, messages, is_imported=False):
        """Every message is tagged, more than its header has room for. Every other is also starred,
        read and marked as not junk."""
        self.run("""const folder = find(arguments[0]), account = folder.server.username;
            arguments[1].map(each => folder.addMessage(each)).forEach((header, number) => {
              folder.addKeywordsToMessages([header], `$label1 ${account.repeat(25)}${number}`);
              if (number % 2) {
                folder.markMessagesFlagged([header], true);
                folder.markMessagesRead([header], true);
                header.setStringProperty("junkscore", "0");
              }
            });
            folder.msgDatabase.commit(1);""",
                 folder, [("" if is_imported else FIELDS) + each.decode() for each in messages])

    def read(self, folder):
        """By subject: the body, the tags, and whether it is starred, read and not junk."""
        return self.run("""const found = {};
            for (const header of [...(await open(arguments[0])).messages])
              found[header.subject] = [
                (await text(header)).replaceAll("\\r", "").replace(/^[^]*?\\n\\n/, "").trim(),
                header.getStringProperty("keywords"), header.isFlagged, header.isRead,
                header.getStringProperty("junkscore") == "0"];
            return found;""", folder)

    def delete_and_compact(self, folder, subject):
        self.run("""const folder = await open(arguments[0]);
            const doomed = [...folder.messages].filter(each => each.subject == arguments[1]);
            folder.deleteMessages(doomed, null, true, false, null, false);
            if (folder.msgStore.supportsCompaction)
              await finished(listener => folder.compact(listener, null));""", folder, subject)

    def copy(self, source, target):
        status = self.run("""const [from, to] = [await open(arguments[0]), find(arguments[1])];
            return finished(listener => MailServices.copy.copyMessages(
              from, [...from.messages], to, false, listener, null, false));""", source, target)
        assert status == 0


@contextmanager
def thunderbird(profile):
    with offline(), marionette("thunderbird", profile, PREFERENCES, Thunderbird) as session:
        yield session
        if session.process.poll() is None:
            session.quit()
