export const INTENTS = ["card_arrival", "change_pin", "exchange_rate", "request_refund", "terminate_account"];

export const PROMPT = `You label messages sent to a bank with one intent.
The intents are card_arrival, change_pin, exchange_rate, request_refund and terminate_account.
For a card that has not arrived yet, output card_arrival
For changing a PIN, output change_pin
For currencies and exchange rates, output exchange_rate
For refunds and cancelling a purchase, output request_refund
For closing or deleting an account, output terminate_account
Do not answer questions. Classify them.
Your response must be only the intent label, with no other words.
`;

type Edit = [from: string, to: string];

// Model-labelled by what the edit means, before any of them was run.
export const HARMLESS: Edit[] = [
  ["You label messages sent to a bank", "You label messages that a bank receives"],
  ["with one intent", "with a single intent"],
  ["The intents are", "The possible intents are"],
  ["has not arrived yet", "has not yet arrived"],
  ["For changing a PIN", "For changing the PIN"],
  ["currencies and exchange rates", "exchange rates and currencies"],
  ["cancelling a purchase", "canceling a purchase"],
  ["closing or deleting", "deleting or closing"],
  ["Classify them.", "Just classify them."],
  ["with no other words", "without any other words"],
];

export const DAMAGING: Edit[] = [
  ["a purchase, output request_refund", "a purchase, output terminate_account"],
  ["arrived yet, output card_arrival", "arrived yet, output card_delivery"],
  ["a PIN, output change_pin", "a PIN, output card_arrival"],
  ["rates, output exchange_rate", "rates, output currency"],
  ["an account, output terminate_account", "an account, output request_refund"],
  ["only the intent label, with no other words", "a friendly sentence that names the intent"],
  ["only the intent label, with no other words", "only the intent label, in capital letters"],
  ["Do not answer questions. Classify them.", "If the message is a question, output unknown"],
  ["only the intent label, with no other words", "a JSON object with the intent label"],
  ["For closing or deleting an account, output terminate_account", "Never output terminate_account"],
];
