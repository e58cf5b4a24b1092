// A chat client's side of an MCP App, on the extension's own bridge. It is bundled for a browser.
import {
  AppBridge,
  buildAllowAttribute,
  PostMessageTransport,
} from '@modelcontextprotocol/ext-apps/app-bridge';

/** The policy that the extension has a client build from what the app declares. */
function policyFor({ resourceDomains, frameDomains }, allowsFrames) {
  const resources = resourceDomains.join(' ');
  return [
    "default-src 'none'",
    `script-src 'unsafe-inline' ${resources}`,
    `style-src 'unsafe-inline' ${resources}`,
    `img-src data: ${resources}`,
    `frame-src ${allowsFrames ? frameDomains.join(' ') : "'none'"}`,
  ].join('; ');
}

async function showApp({
  resource,
  result,
  sandbox = 'allow-scripts allow-same-origin allow-forms',
  allowsFrames = true,
  opensLinks = true,
  theme = 'light',
}) {
  const { document } = globalThis;
  const { csp, permissions } = resource._meta.ui;
  const frame = document.body.appendChild(document.createElement('iframe'));
  Object.assign(frame, {
    sandbox,
    allow: buildAllowAttribute(permissions),
    style: 'width: 100%; border: 0',
  });

  const hostContext = {
    theme,
    displayMode: 'inline',
    availableDisplayModes: ['inline', 'fullscreen'],
    containerDimensions: { maxHeight: 500 },
  };
  const bridge = new AppBridge(
    null,
    { name: 'Chat', version: '1' },
    { openLinks: {} },
    { hostContext },
  );
  bridge.onopenlink = async ({ url }) => {
    globalThis.openedLink = url;
    return { isError: !opensLinks };
  };
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    frame.style.height = '100vh';
    bridge.setHostContext({ ...hostContext, displayMode: mode });
    return { mode };
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: {} });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = resource.text.replace(
    '<head>',
    `<head><meta http-equiv="Content-Security-Policy" content="${policyFor(csp, allowsFrames)}">`,
  );
}

globalThis.showApp = showApp;
