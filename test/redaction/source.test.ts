import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { parseSource } from '../../src/indexer/parse/parse-source.js';
import { MASK, maskSource } from '../../src/redaction/source.js';

// Made-up keys are put together here, so that secret scanners pass over this file.
const STRIPE = ['sk_live', '4eT8uQ2wZx7Lm0Pn5RvB9cKd'].join('_');
const GITHUB = ['ghp', 'Zx81KqLm20PaQw93EdRt74YuIo65HgFd12Cv'].join('_');
const AWS = ['AKIA', 'Q3EGRZ7XW2MJ5K4P'].join('');

/** «…» marks what must be masked. All else must stay as it is. */
function expectMasked(path, marked) {
  const expected = marked.replace(/«[^»]*»/g, MASK);
  expect(maskSource(path, marked.replace(/[«»]/g, ''))).toBe(expected);
  expect(maskSource(path, expected)).toBe(expected);
}

describe('a secret in source', () => {
  it.each([
    ['pay.py', `KEY = "«${STRIPE}»"  # was «${STRIPE}»`],
    ['main.go', `const id = \`«${AWS}»\``],
    ['README.md', `Run it with «${GITHUB}».`],
    ['db.ts', `connect('postgres://app:«hunter2»@db.internal:5432/shop');`],
    ['cache.rb', `Redis.new(url: "redis://:«p@ss-w0rd»@cache:6379")`],
    ['Db.java', 'open("jdbc:mysql://db/shop?user=app&password=«Winter2024»&ssl=true");'],
    ['Db.cs', 'var c = "Server=db;User Id=sa;Password=«Tr0ub4dor!»;Encrypt=true";'],
    ['Db.java', 'private static final String DB_PASSWORD = "«Winter2024!»";'],
    ['api.rs', 'const API_KEY: &str = "«9f86d081884c7d659a2feaa0c55ad015»";'],
    ['deploy.sh', 'export PGPASSWORD=«swordfish»\nMYSQL_PWD="«swordfish»" mysql'],
  ])('is masked in %s: %s', expectMasked);

  it.each([
    ['database.yml', 'db:\n  user: app\n  password: «swordfish» # for now\n  port: 5432'],
    ['database.yml', `password: "«correct horse battery staple»"\nadminPassword: '«it''s»'`],
    ['database.yml', 'password: &shared «a#b$c»\npass: true\nuser: app\npass: «swordfish»'],
    ['database.yml.example', 'password: «123456»'],
    ['values.yaml', 'password: |\n  «swordfish»\nnext: 1'],
    ['values.yaml', 'password:\n  «swordfish»\nnext: 1'],
    ['values.yaml', 'db: { user: app, password: «swordfish», port: 1 }'],
    ['values.yaml', 'jwt:\n  secret: «keyboardcat»\n  api-key: «9f86d081884c7d659a2f»'],
    ['pod.yaml', 'env:\n  - name: DB_PASSWORD\n    value: «swordfish»\n  - name: MODE\n    value: fast'],
    ['db.yaml', 'kind: Secret\ndata:\n  dsn: «c3dvcmRmaXNo»\n---\nkind: ConfigMap\ndata:\n  dsn: c3dvcmRmaXNo'],
    ['compose.yaml', 'environment:\n  - POSTGRES_PASSWORD=«postgres»\n  - "DB_PASS=«swordfish»"\n  - MODE=fast'],
    ['compose.yaml', `DB_PASSWORD: \${DB_PASSWORD:-«swordfish»}\ncommand: redis-server --requirepass «swordfish» -v`],
    ['app.toml', `[db]\npassword = "«sword\\"fish»"\nsmtp = { password = '«swordfish»' }\npwd = """«swordfish»"""`],
    ['app.ini', '[db]\npassword = «sword fish» ; old\n;password=«formerly»'],
    ['application.properties', 'spring.datasource.password=«p;w&d=1,x»\nssl.key-store-password: «Пароль»'],
    ['appsettings.json', '{"Db": "Host=db;Password=«swordfish»;Port=1", "Smtp": {"Password": "«swordfish»"}}'],
    ['task.json', '[{"name": "DB_PASSWORD", "value": "«swordfish»"}]'],
    [
      'settings.xml',
      '<server><password>«sword&amp;fish»</password><db.password><![CDATA[«a<b>c»]]></db.password></server>',
    ],
    ['Web.config', '<add key="SmtpPassword" value="«swordfish»" /><network password="«swordfish»" port="25" />'],
    ['hibernate.cfg.xml', '<property name="connection.password">«swordfish»</property>'],
    ['core-site.xml', '<name>fs.password</name>\n<value>«swordfish»</value>'],
    ['Info.plist', '<key>Password</key>\n<string>«swordfish»</string>'],
    ['.env.example', 'DB_PASSWORD=«swordfish»\nAPP_KEY=«base64:Zx81KqLm20PaQw93EdRt74YuIo65HgFd12Cv=»'],
    ['Dockerfile', 'ENV DB_PASSWORD «swordfish»\nENV A=1 DB_PASS=«swordfish» B=2\nARG ADMIN_PASSWORD=«swordfish» \\'],
    ['app.ini', 'password_admin = «Winter2024»\npassword_encoder = argon2id'],
    ['compose.yaml', 'POSTGRES_PASSWORD: «mysecretpassword»'],
    ['redis.conf', 'requirepass «swordfish»\nport 6379'],
    ['main.tf', 'password = "«swordfish»"'],
    ['build.gradle', `storePassword '«swordfish»'\nkeyPassword = "«swordfish»"`],
    ['site/settings.py', `SECRET_KEY = '«django-insecure-a)b#c$1{x»'\nDB = {'PASSWORD': '«swordfish»'}`],
    ['wp-config.php', `define( 'DB_PASSWORD', '«swordfish»' );`],
    ['config/database.php', `'password' => env('DB_PASSWORD', '«swordfish»'),`],
    ['report.ipynb', '"p = os.getenv(\\"DB_PASSWORD\\", \\"«Winter2024»\\")\\n",'],
    ['config/dev.exs', 'password: "«postgres»",'],
    ['variables.tf', 'variable "db_password" {\n  type    = string\n  default = "«swordfish»"\n}'],
    ['Web.config', '<add value="«swordfish»" key="SmtpPassword" /><add value="25" key="Port" />'],
    ['users.yml', 'passwords:\n  ada: «Winter2024»\n  encoder: bcrypt\nold_passwords:\n  - "«Summer2023»"'],
    ['config.edn', '{:user "app" :db/password "«swordfish»"}'],
    ['sys.config', '[{db, [{user, "app"}, {password, "«swordfish»"}]}].'],
    ['wpa_supplicant.conf', 'psk="«swordfish»"'],
    ['db.yml', 'passwort: «swordfish»\nsenha: «swordfish»'],
    ['pillar/db.sls', 'password: «swordfish»'],
    ['inventory', 'web ansible_password=«swordfish» ansible_port=22'],
    ['Makefile', 'DB_PASSWORD ?= «swordfish»\nPGPASSWORD = «swordfish»\nreset-password: build\nA_PASSWORD := $(B)'],
  ])('is masked in %s: %s', expectMasked);
});

describe('what only sounds secret', () => {
  it.each([
    ['auth.py', 'password = request.form["password"]\ntoken = next_token(stream)\nif password == "": pass'],
    ['auth.py', 'PASSWORD_FIELD = "password"\ntoken_type = "bearer"\nsecret = os.environ["APP_SECRET"]'],
    ['auth.ts', `const url = \`postgres://\${user}:\${password}@\${host}\`; const q = 'password=' + pw + '&a=1';`],
    ['auth.ts', `const labels = { password: 'Password', token: 'Identifier' }; x = ok ? 'password' : 'text';`],
    ['auth.go', 'dsn := fmt.Sprintf("user=%s password=%s", u, p)\nurl := "redis://" + u + ":" + p + "@" + host'],
    ['rules.ts', `const rules = { password: '^(?=.*[a-z])(?=.*[A-Z]).{8,}$' };`],
    ['auth.test.ts', `login({ password: 'Winter2024!' });`],
    ['sum.go', 'const sha = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"'],
    [
      'pem.ts',
      `const head = '-----BEGIN ${'PRIVATE'} KEY-----';\nconst stripPrivateKeyArmour = 1;\n'-----END PRIVATE KEY-----';`,
    ],
    ['docs.md', `Use ${'AKIA'}IOSFODNN7EXAMPLE or ${'sk'}-xxxxxxxxxxxxxxxxxxxxxxxx. The password is: required.`],
    ['ci.yml', `password: \${{ secrets.PW }}\nid-token: write\nsecrets: inherit\npersist-credentials: false`],
    [
      'app.yml',
      `password: \${DB_PASSWORD}\npassword: <%= ENV["PW"] %>\npassword: !vault |\npassword: *shared\npassword:`,
    ],
    [
      'app.yml',
      'password_file: /run/secrets/db\nmin_password_length: 12\nsecretName: tls\nsecret: shop-tls\nbypass: always',
    ],
    ['openapi.yaml', 'password:\n  type: string\n  format: password\nnewPassword: string'],
    ['package.json', '{"generate-password": "^1.7.0", "reset-password": "node reset.js", "./password": "./pw.js"}'],
    ['variables.tf', 'variable "db_password" {\n  type = string\n}\nvariable "region" {\n  default = "north"\n}'],
    ['locales/de.json', '{"password": "Passwort"}'],
    ['ui.json', '{"password": "Password", "forgotPassword": "Forgot your password?"}'],
    ['layout.xml', '<EditText android:password="true" android:hint="@string/password" />'],
    ['site/settings.py', `PASSWORD = os.environ["PW"]\nFIELDS = ['password', 'email']\nPASSWORD = read_password`],
    ['run.sh', `PASSWORD=$1\nDB_PASSWORD="$(cat pw)"\nread -p "Password: " reply; echo "done"`],
  ])('stays exact in %s: %s', expectMasked);
});

describe('a private key', () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-384' });
  const lines = privateKey.export({ type: 'pkcs8', format: 'pem' }).trim().split('\n');
  const marked = lines.map((line) => (line.startsWith('-') ? line : `«${line}»`));
  // A line may start with these by chance. They stay, since a comment starts alike.
  const shifted = (text) => text.replace(/«([+/]+)/g, '$1«');

  it.each([
    ['a.py', (pem) => `KEY = """${pem.join('\n')}"""\ndef after(): pass\n`],
    ['a.ts', (pem) => `const key = "${pem.join('\\n')}\\n";\nfunction after() {}\n`],
    ['a.go', (pem) => `package a\n${pem.map((line) => `// ${line}\n`).join('')}\nfunc after() {}\n`],
    ['a.php', (pem) => `<?php\n$key = "${pem.join('\\n" .\n  "')}";\nfunction after() {}\n`],
    ['a.c', (pem) => `char *key = "${pem.join('\\r\\n" \\\n"')}";\nvoid after() {}\n`],
    [
      'A.java',
      (pem) => `class A { void f() {\n${pem.map((line) => `pem.append("${line}");\n`).join('')}}\nvoid after() {} }`,
    ],
    ['a.rs', (pem) => `const KEY: &str = "${pem.slice(1, -1).join('\\\n  ')}";\nfn after() {}\n`],
    ['a.sh', (pem) => `cat <<EOF\n${pem.join('\n')}\nEOF\nTOKEN=«${GITHUB}»\nafter() { :; }\n`],
  ])('is masked in %s, which still parses', async (path, write) => {
    const text = shifted(write(marked));
    expectMasked(path, text);
    const { definitions, hasErrors } = await parseSource(path, text.replace(/«[^»]*»/g, MASK));
    expect([hasErrors, definitions.at(-1).name]).toEqual([false, 'after']);
  });

  it('is masked with a short last line, and as a JSON Web Key', () => {
    expectMasked(
      'a.yml',
      shifted(`key: |\n  ${[...marked.slice(0, 2), '«abcd»', marked.at(-1)].join('\n  ')}\nnext: 1`),
    );
    const jwk = privateKey.export({ format: 'jwk' });
    expectMasked('keys.json', JSON.stringify({ ...jwk, d: `«${jwk.d}»` }));
  });

  it('is masked behind a megabyte of backslashes', () => {
    expectMasked('a.txt', shifted(`${lines[0]}${'\\'.repeat(1e6)} \n${marked.join('\n')}`));
  });

  it('is told from a public one', () => {
    const { publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-384' });
    expectMasked('a.py', `KEY = """${publicKey.export({ type: 'spki', format: 'pem' })}"""`);
  });
});
