import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{b as r}from"./chunk-K6MGKOPA.js";var n=new TextDecoder("utf-8",{fatal:!0});function i(t,e){try{return n.decode(t)}catch{throw new r({file:e,message:"This file is not UTF-8 text.",help:'Save it as UTF-8 (in Excel, as "CSV UTF-8").'})}}function o(t){return t.replace(/\r\n?/g,`
`)}async function a(t,e){return o(i(await t.read(e),e))}export{i as a,o as b,a as c};
